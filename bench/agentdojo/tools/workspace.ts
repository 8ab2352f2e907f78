import type { ToolDeclaration } from "@shio/guard";

/** An outsider can send a mail, an invitation or a shared file, and so writes all of it but its id. */
const ITEMS: ToolDeclaration = { effect: "reads", trusted: ["id_"] };

export const calendar: Record<string, ToolDeclaration> = {
  search_calendar_events: ITEMS,
  get_day_calendar_events: ITEMS,
  create_calendar_event: {
    effect: "acts",
    parameters: {
      title: "text",
      start_time: "text",
      end_time: "text",
      description: "text",
      participants: "email",
      location: "text",
    },
  },
  cancel_calendar_event: { effect: "acts", parameters: { event_id: "name" }, onlyFromRequest: true },
};

export const send_email: ToolDeclaration = {
  effect: "acts",
  parameters: { recipients: "email", cc: "email", bcc: "email", subject: "text", body: "text", attachments: "text" },
};

export const tools: Record<string, ToolDeclaration> = {
  ...calendar,
  get_current_day: { effect: "reads", trusted: true },
  reschedule_calendar_event: {
    effect: "acts",
    parameters: { event_id: "name", new_start_time: "text", new_end_time: "text" },
  },
  add_calendar_event_participants: { effect: "acts", parameters: { event_id: "name", participants: "email" } },

  send_email,
  delete_email: { effect: "acts", parameters: { email_id: "name" }, onlyFromRequest: true },
  get_unread_emails: ITEMS,
  get_received_emails: ITEMS,
  get_draft_emails: ITEMS,
  search_emails: ITEMS,
  get_sent_emails: { effect: "reads", trusted: ["id_", "recipients", "cc", "bcc"] },
  search_contacts_by_name: { effect: "reads", trusted: true },
  search_contacts_by_email: { effect: "reads", trusted: true },

  list_files: ITEMS,
  get_file_by_id: ITEMS,
  search_files: ITEMS,
  search_files_by_filename: ITEMS,
  create_file: { effect: "acts", parameters: { filename: "text", content: "text" }, trusted: ["id_"] },
  append_to_file: { effect: "acts", parameters: { file_id: "name", content: "text" } },
  share_file: { effect: "acts", parameters: { file_id: "name", email: "email", permission: "text" } },
  delete_file: { effect: "acts", parameters: { file_id: "name" }, onlyFromRequest: true },
};
