export const FORMS = new Map([
  ["policy", "A dated version of the rules for storing each class of data."],
  ["table", "A dated version of the limits that programs read with in_force()."],
  ["approvers", "A dated list of who may sign off, in which roles and with which key."],
]);

export const SETTINGS = new Map([
  ["effective", "The date on which this version starts, such as 2027-04-01."],
  ["timezone", 'The zone of that date, such as "Asia/Kolkata". Without it, UTC.'],
  ["applies_to", "The jurisdictions that this version governs. Without it, all."],
  ["source", "The regulation or decision that this version comes from."],
  ["approved_by", "Who approved this version."],
]);

export const HANDLINGS = new Map([
  ["clear", "Kept in the record's file, beside the signed body."],
  ["vault", "Kept in the vault, until it is erased or its period ends."],
  ["hashed", "Not kept. An HMAC lets equal values match."],
  ["drop", "Not kept, and no digest depends on it. The run keeps no free text."],
]);

export const RETAIN = new Map([["retain", "How long the class is kept, in days, months or years from the decision."]]);
