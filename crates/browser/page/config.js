// What the session tells its scripts. When it joins the modules it leaves this one out, and
// defines these names with the session's own values.

/** Names the events and messages that our scripts exchange, so that a page cannot listen in. */
export const SECRET = String();

/** A person is at the screen: record what they do, and leave native popups alone. */
export const PERSON = Boolean();

/** An agent is being watched, so its pages may be lent to a person; see `holder.js`. */
export const WATCHED = Boolean();

/** The person is writing a task, and may pick elements and text for its checks. */
export const AUTHOR = Boolean();

/** An outside program drives the page, and its steps are recorded as a person's would be. */
export const GUESTS = Boolean();
