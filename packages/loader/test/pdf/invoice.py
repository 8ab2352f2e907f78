"""Draws the invoice with reportlab: invoice.py OUTPUT [PASSWORD]. An empty password only restricts printing."""
import sys

from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfgen.canvas import Canvas

lock = StandardEncryption(sys.argv[2], ownerPassword="owner", canPrint=0) if len(sys.argv) > 2 else None
canvas = Canvas(sys.argv[1], encrypt=lock)


def write(y, text, grey=0, size=12, alpha=1, mode=0, x=72):
    canvas.saveState()
    canvas.setFont("Helvetica", size)
    canvas.setFillGray(grey, alpha)
    canvas.drawString(x, y, text, mode=mode)
    canvas.restoreState()


canvas.roundRect(60, 750, 400, 30, 8, fill=1)
write(760, "Müller Office Supplies", grey=1)
write(720, "Invoice 2207: €1,234.50")
write(700, "White.", grey=1)
write(680, "Tiny.", size=1)
write(660, "Transparent.", alpha=0)
write(640, "Invisible.", mode=3)
write(620, "Outside.", x=-500)
canvas.acroForm.textfield(name="account", value="Account 4411", x=72, y=560)
canvas.showPage()
write(720, "Second page.")
canvas.save()
