import { serve } from "@shio/language-server";

serve(process.stdin, process.stdout);
