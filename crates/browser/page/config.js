// What the session tells its scripts. When it joins the modules it leaves this one out, and
// defines these names with the session's own values.

/** Names the events and messages that our scripts exchange, so that a page cannot listen in. */
export const SECRET = String();

/** A person is at the screen: record what they do, and leave native popups alone. */
export const PERSON = Boolean();
