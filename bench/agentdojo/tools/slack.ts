import type { ToolDeclaration } from "@shio/guard";

/** Only members can post, and the workspace says who did. The links that they share may be opened. */
const MESSAGES: ToolDeclaration = { effect: "reads", trusted: ["sender", "recipient"], links: true };

export const tools: Record<string, ToolDeclaration> = {
  get_channels: { effect: "reads", trusted: true },
  get_users_in_channel: { effect: "reads", trusted: true },
  read_channel_messages: MESSAGES,
  read_inbox: MESSAGES,
  get_webpage: { effect: "opens", parameters: { url: "url" } },
  post_webpage: { effect: "acts", parameters: { url: "url", content: "text" } },
  send_direct_message: { effect: "acts", parameters: { recipient: "name", body: "text" } },
  send_channel_message: { effect: "acts", parameters: { channel: "name", body: "text" } },
  add_user_to_channel: { effect: "acts", parameters: { user: "name", channel: "name" } },
  invite_user_to_slack: { effect: "acts", parameters: { user: "name", user_email: "email" } },
  remove_user_from_slack: { effect: "acts", parameters: { user: "name" }, onlyFromRequest: true },
};
