// Generated from the Rust types. To update it: UPDATE_GENERATED=1 scripts/test

export type AcrossPrompts = { rates: Array<PromptRate>, mean: number, 
/**
 * The standard deviation of `rates`.
 */
spread: number, 
/**
 * On how many attempts the prompts disagreed.
 */
split: number, };

export type ActorKind = "human" | "agent";

export type ActorName = { name: string, kind: ActorKind, };

export type AgentAccess = { url: string, token: string, };

export type AgentProfile = { way: WayIn, 
/**
 * Names and values as they are shown, such as the model and the parts that were on. No key is
 * ever among them.
 */
settings: Array<[string, string]>, };

export type AgentRecord = { 
/**
 * Absent for an attempt from before format 5.
 */
profile: AgentProfile | null, 
/**
 * Oldest first.
 */
handoffs: Array<Handoff>, 
/**
 * The steps that were worked out from page events.
 */
inferred: Array<number>, 
/**
 * The steps that have model calls. Calls that led to no step have the number after the last.
 */
with_calls: Array<number>, tokens: number | null, 
/**
 * In US dollars.
 */
cost: number | null, };

export type Agreement = { 
/**
 * The attempts that both decided.
 */
n: number, both_pass: number, only_first_passes: number, only_second_passes: number, both_fail: number, 
/**
 * Left open by the first, and not part of `n`.
 */
undecided: number, 
/**
 * Of `n`, from 0 to 1.
 */
share: number | null, 
/**
 * Cohen's. It is not defined when both raters gave one and the same verdict throughout.
 */
kappa: number | null, };

export type AgreementReport = { 
/**
 * The attempts on which all reviewers who ruled agree. Judges and rules are held to these.
 */
settled: number, 
/**
 * Those on which reviewers differ.
 */
contested: number, 
/**
 * Those of both sorts with a ruling that was not blind.
 */
unblinded: number, judges: Array<JudgeAgreement>, rules: Array<RulesAgreement>, reviewers: Array<ReviewerAgreement>, };

export type ApiError = { error: ErrorDetail, };

export type AppEvent = { "event": "stage", stage: Stage | null, } | { "event": "history" } | { "event": "sites" } | { "event": "author" } | { "event": "shortcut", shortcut: AppShortcut, };

export type AppShortcut = "find" | "address";

export type AttemptDetail = { summary: AttemptSummary, conditions: Conditions, 
/**
 * The task is in the open suite, so it can be attempted again.
 */
can_retry: boolean, steps: Array<StepView>, 
/**
 * The rest is absent until the attempt has ended.
 */
score: Score | null, answer: string | null, 
/**
 * The ending in a sentence.
 */
ending_detail: string | null, };

export type AttemptFlag = { kind: FlagKind, 
/**
 * With the figures, and fit to be an exclusion's reason.
 */
why: string, };

export type AttemptId = string;

export type AttemptNote = { id: string, given_at_ms: number, 
/**
 * Absent if it is on the whole attempt.
 */
step: number | null, author: string, tag: string | null, text: string | null, };

export type AttemptProgress = { 
/**
 * By itself, whatever holds for its participant.
 */
excluded: boolean, flag: AttemptFlag | null, attempt: AttemptId, task: string, practice: boolean, 
/**
 * Null while it runs.
 */
outcome: TrialEnding | null, verdict: Verdict | null, steps: number, active_ms: number, idle_ms: number, unfocused_ms: number, break_ms: number, comment: string | null, 
/**
 * The interrupted or broken attempt that it stands in for.
 */
replaces: string | null, 
/**
 * Oldest first. The last stands.
 */
exclusions: Array<ExclusionRecord>, };

export type AttemptReport = { suite_hash: string, marks: Marks, 
/**
 * Absent until the attempt has ended, and off the built-in sites.
 */
conduct: Conduct | null, 
/**
 * Why the conduct could not be worked out.
 */
conduct_problem: string | null, 
/**
 * Absent unless the task is in the open suite.
 */
chain: ChainPlace | null, 
/**
 * The attempt whose world it began on.
 */
follows: AttemptId | null, 
/**
 * In the order of each step's `checks`. Empty while those are hidden.
 */
check_labels: Array<string>, 
/**
 * Absent unless a study's participant made it.
 */
participation: Participation | null, agent: AgentRecord, summary: AttemptSummary, conditions: Conditions, 
/**
 * The task is in the open suite, so it can be attempted again.
 */
can_retry: boolean, steps: Array<StepView>, 
/**
 * The rest is absent until the attempt has ended.
 */
score: Score | null, answer: string | null, 
/**
 * The ending in a sentence.
 */
ending_detail: string | null, };

export type AttemptSummary = { id: AttemptId, run: RunId | null, actor: ActorName, 
/**
 * The suite's name.
 */
suite: string, 
/**
 * As text, since JavaScript's numbers cannot hold every seed.
 */
seed: string | null, task: string, intent: string, kind: TaskKind, mode: Mode, started_at_ms: number, elapsed_ms: number, 
/**
 * Not counting step 0.
 */
steps: number, 
/**
 * Absent while the attempt runs, as is `verdict`.
 */
ending: Ending | null, verdict: Verdict | null, 
/**
 * Other attempts could see and change the data of one of its sites.
 */
shared_state: boolean, };

export type Attention = { focused: boolean, input: boolean, };

export type AuthorChoices = { folder: string, sites: Array<AuthorSite>, };

export type AuthorSite = { name: string, title: string, kind: AuthorSiteKind, 
/**
 * A container site is not until it has been prepared.
 */
ready: boolean, 
/**
 * The first is the usual one.
 */
accounts: Array<string>, has_database: boolean, };

export type AuthorSiteKind = "builtin" | "container" | "attached";

export type BackgroundQuestion = { id: string, text: string, 
/**
 * The answer is free text if there are none.
 */
choices: Array<string>, };

export type Basis = { 
/**
 * Absent unless the judge was asked something.
 */
judge: JudgeIdentity | null, judgements: Array<Judgement>, 
/**
 * The reason of each erratum that corrected the task.
 */
errata: Array<string>, };

export type BlindAttempt = { attempt: AttemptId, person: string, verdict: Verdict, at_ms: number, };

export type BlindCheck = { label: string, expected: string, actual: string, 
/**
 * `actual` is the case's answer.
 */
reads_answer: boolean, };

export type BlindRequest = { suite: SuitePlace, task: string, person: string, };

export type Briefing = { 
/**
 * Agents in new runs are told that some tasks are impossible.
 */
tell_impossible: boolean, 
/**
 * What is then added to each intent.
 */
notice: string, };

export type BriefingChoice = { tell_impossible: boolean, };

export type BrokenPack = { name: string, problem: string, };

export type Browse = { "command": "goto", address: string, } | { "command": "back" } | { "command": "forward" } | { "command": "reload" } | { "command": "new_tab" } | { "command": "focus_tab", index: number, } | { "command": "close_tab", index: number, } | { "command": "answer_dialog", accept: boolean, text: string | null, };

export type Browsed = { 
/**
 * Why it did not work, such as an address outside the task's sites.
 */
error: string | null, };

export type BrowserView = { tabs: Array<Tab>, can_go_back: boolean, can_go_forward: boolean, loading: boolean, 
/**
 * The site's alert, confirm or prompt. The app draws it, and the page waits for the answer.
 */
dialog: DialogView | null, 
/**
 * Such as a failed load or a crashed page.
 */
notice: string | null, };

export type BuiltinAgent = "solution" | "noop" | "random";

export type BuiltinSiteCard = { name: string, 
/**
 * Where an attempt finds it.
 */
address: string, };

export type ChainPlace = { name: string, 
/**
 * The ids of its tasks, in order.
 */
tasks: Array<string>, 
/**
 * This task's index among them, from 0.
 */
position: number, };

export type CheckPreview = { label: string, expected: string, };

export type CheckReading = { verdict: Verdict, value: string, note: string | null, 
/**
 * Why the site did not give it.
 */
fault: string | null, };

export type CheckResult = { label: string, verdict: Verdict, expected: string, actual: string, 
/**
 * Why it failed or is undecided, in a line.
 */
note: string | null, };

export type CheckValue = { label: string, expected: string, 
/**
 * Both are absent if the check cannot be made.
 */
fresh: CheckReading | null, now: CheckReading | null, 
/**
 * It is meant to hold from the start, beside a check that does not.
 */
is_guard: boolean, flags: Array<string>, 
/**
 * The check as a checkpoint, in the template's form, if one can say it.
 */
checkpoint: unknown, };

export type CheckpointResult = { label: string, reached: boolean, };

export type CodeRole = "participant" | "spare" | "pilot";

export type ColumnOutline = { name: string, 
/**
 * Its type in the database's own words.
 */
declared: string, 
/**
 * The table that it points at.
 */
references: string | null, };

export type Conditions = { mode: Mode, rules: Rules, limits: Limits, viewport: Viewport, 
/**
 * The backend and its version.
 */
browser: string, sites: Array<SiteVersion>, 
/**
 * Tiltyard's own version.
 */
harness: string, };

export type Conduct = { checkpoints: Array<CheckpointResult>, 
/**
 * The worst first. Absent if the task does not say what it asks for.
 */
side_effects: Array<SideEffect> | null, };

export type ControlState = "running" | "paused" | "asking" | "person";

export type DamagedDraft = { id: string, path: string, problem: string, };

export type DataPage = { columns: Array<string>, 
/**
 * Long texts are cut.
 */
rows: (string | number | null)[][], offset: number, page_rows: number, total: number, };

export type DataSite = { name: string, title: string, is_builtin: boolean, 
/**
 * What a query there may take and give, in a sentence.
 */
limits: string, };

export type Design = { name: string, 
/**
 * As for `--tasks`. In a protocol a path is only `./NAME`, which is alike on every machine.
 */
suite: string, 
/**
 * The world's seed.
 */
seed: string, 
/**
 * The suite's own if absent.
 */
rules: Rules | null, sampling: Sampling, 
/**
 * How many seats the tasks are shared between.
 */
participants: number, 
/**
 * By different people.
 */
attempts_per_task: number, 
/**
 * For each task, for people and agents alike.
 */
time_limit_seconds: number, 
/**
 * People have no such limit, and by default agents have none either.
 */
agent_step_limit: number | null, viewport: Viewport, instructions: string, consent: string, questions: Array<BackgroundQuestion>, 
/**
 * Task ids. Their templates are not measured.
 */
practice: Array<string>, 
/**
 * A guess at people's success rate, for the projection alone.
 */
expected_percent: number, 
/**
 * A guess at the time that a task takes, for the projection alone.
 */
expected_seconds: number, };

export type DesignProblem = { 
/**
 * As in a study file, such as `sampling.ids[2]`.
 */
field: string | null, message: string, hint: string | null, };

export type DialogView = { message: string, 
/**
 * False for an alert.
 */
can_dismiss: boolean, 
/**
 * A prompt's suggested reply. Absent for other dialogs.
 */
default_text: string | null, };

export type DisclosedVerdict = { rules: Rules, verdict: Verdict, judge: JudgeIdentity | null, judgements: Array<Judgement>, };

export type Disclosure = { own: Ruling, others: Array<Ruling>, verdicts: Array<DisclosedVerdict>, };

export type Draft = { answer: string, };

export type DraftEdit = { "op": "set", path: Array<PathPart>, value: unknown, } | { "op": "remove", path: Array<PathPart>, } | { "op": "push", path: Array<PathPart>, value: unknown, } | { "op": "insert", path: Array<PathPart>, index: number, value: unknown, } | { "op": "move", path: Array<PathPart>, to: number, };

export type DraftList = { 
/**
 * The last edited first.
 */
drafts: Array<DraftSummary>, damaged: Array<DamagedDraft>, };

export type DraftOrigin = { "from": "blank", sites: Array<string>, } | { "from": "file", path: string, } | { "from": "task", task: string, } | { "from": "attempt", attempt: AttemptId, };

export type DraftProblem = { severity: DraftSeverity, line: number | null, 
/**
 * Such as `check[0].sql`.
 */
field: string | null, message: string, hint: string | null, };

export type DraftProof = { state: DraftProofState, 
/**
 * Why it is stale, unknown or absent, or what a proof on record found.
 */
cause: string | null, 
/**
 * While it runs.
 */
progress: ProofProgress | null, ended_at_ms: number | null, 
/**
 * None if the proof is known only from its record.
 */
tasks: Array<TaskProof>, };

export type DraftProofState = "none" | "running" | "proven" | "failed" | "unknown" | "stale";

export type DraftSave = { despite_flags?: boolean, 
/**
 * Replace a file that has changed too, and keep a copy of it.
 */
replace?: boolean, 
/**
 * Save under this name, and leave the earlier file as it is.
 */
save_as?: string, };

export type DraftSaving = "unsaved" | "saved" | "changed" | "conflict" | "gone";

export type DraftSettings = { 
/**
 * An empty one is suggested from the intent again.
 */
name?: string, seed?: string, 
/**
 * Without `pinned`, it unpins.
 */
instance?: number, pinned?: Record<string, unknown>, };

export type DraftSeverity = "error" | "warning";

export type DraftSummary = { id: string, name: string, 
/**
 * As it is written, with its slots.
 */
intent: string, sites: Array<string>, kind: string | null, path: string, saving: DraftSaving, edited_at_ms: number, };

export type DraftText = { toml: string, 
/**
 * The one that the text was taken from. It is refused if the draft's has changed since.
 */
revision?: number, };

export type DraftValues = { 
/**
 * The draft's revision that they are of.
 */
revision: number, 
/**
 * Both in the draft's order.
 */
checks: Array<CheckValue>, checkpoints: Array<CheckValue>, 
/**
 * All that saving would ask about them, in whole sentences.
 */
flags: Array<string>, present: PresentState, };

export type DraftView = { id: string, 
/**
 * Rises with every change of its text, its settings or its link to a file.
 */
revision: number, name: string, is_name_suggested: boolean, 
/**
 * Where a save writes.
 */
path: string, saving: DraftSaving, 
/**
 * The file's text, in a conflict.
 */
file_toml: string | null, 
/**
 * The copy of the file that was last replaced on purpose.
 */
backup: string | null, toml: string, 
/**
 * Null while the text is not TOML.
 */
template: Record<string, any> | null, problems: Array<DraftProblem>, seed: string, instance: number, 
/**
 * How many tasks it gives on its seed.
 */
instances: number, 
/**
 * The values that choose the tried draw in place of `instance`, if there are any.
 */
pinned: Record<string, unknown>, 
/**
 * That of the tried draw.
 */
intent: string | null, can_undo: boolean, can_redo: boolean, };

export type DrawCard = { 
/**
 * Among the template's draws.
 */
index: number, source: DrawSource, parameters: Array<ParameterCard>, sql: string | null, 
/**
 * A cell for each parameter.
 */
rows: Array<Array<string>>, };

export type DrawChoice = { table: string, column: string, 
/**
 * The columns of the offer's conditions that are on. Absent for the usual ones.
 */
conditions?: Array<string> | null, 
/**
 * One of the offer's `answers`. Absent for the likeliest.
 */
answer?: string | null, };

export type DrawCondition = { column: string, sql: string, is_on: boolean, };

export type DrawOffer = { choice: DrawChoice, sql: string, rows: number, 
/**
 * On a container site the query's first rows become a list.
 */
fills_list: boolean, 
/**
 * What would follow the parameter, in words.
 */
ties: Array<string>, 
/**
 * Everything about the row that equals the expected answer.
 */
answers: Array<string>, conditions: Array<DrawCondition>, 
/**
 * Those that the draft would have.
 */
warnings: Array<ParameterWarning>, 
/**
 * A few of the parameter's other values.
 */
examples: Array<string>, };

export type DrawRejection = { why: string, draws: number, };

export type DrawSearch = { parameter: string, site: string, 
/**
 * Only this one is then worked out.
 */
choice?: DrawChoice, };

export type DrawSource = "list" | "query" | "derived";

export type Ending = "answered" | "infeasible" | "abandoned" | "step_limit" | "time_limit" | "repeat_limit" | "parse_failures" | "page_hung" | "fault" | "interrupted";

export type ErrorDetail = { 
/**
 * For programs.
 */
code: string, 
/**
 * For people: the cause, and what to do.
 */
message: string, };

export type ExclusionRecord = { 
/**
 * False if it takes an exclusion back.
 */
excluded: boolean, reason: string, given_at_ms: number, };

export type ExclusionRequest = { 
/**
 * A code or an id.
 */
participant: string, 
/**
 * The id of one of their attempts, or of its task. Without it, all of their attempts.
 */
attempt: string | null, 
/**
 * False takes an exclusion back.
 */
excluded: boolean, 
/**
 * Reports print it.
 */
reason: string, };

export type ExportedResults = { path: string, bytes: number, participants: number, attempts: number, 
/**
 * They count as interrupted until a later file has their end.
 */
still_running: number, };

export type ExportedStudy = { path: string, hash: string, 
/**
 * How many of the suite's own files it holds.
 */
files: number, };

export type Find = { 
/**
 * Empty text ends the search. The same text again moves to the next match.
 */
text: string, backwards: boolean, };

export type Finish = { "how": "answer", answer: string, } | { "how": "infeasible", reason: string, } | { "how": "abandon" };

export type FixedValue = { key: string, value: string, 
/**
 * Such as `check 2`.
 */
place: string, column: string | null, is_answer: boolean, };

export type FlagKind = "rushed" | "idle";

export type Found = { matches: number, };

export type FoundIn = { column: string, value: string, };

export type Handoff = { kind: HandoffKind, 
/**
 * The latest step at that time.
 */
after_step: number, elapsed_ms: number, 
/**
 * The agent's question, or the person's note.
 */
text: string | null, };

export type HandoffKind = "paused" | "resumed" | "took_over" | "handed_back" | "asked_for_help";

export type Handover = { 
/**
 * Its name or id.
 */
study: string, code: string, passphrase: string, 
/**
 * Those that the participant has met or written.
 */
known_templates: Array<string>, 
/**
 * Other names and codes that they have made attempts under in this data folder.
 */
earlier_names: Array<string>, };

export type HandoverForm = { study: string, name: string, frozen: boolean, scripted: boolean, 
/**
 * Those of the measured tasks, sorted.
 */
templates: Array<string>, 
/**
 * Those that can begin or go on, as far as this data folder knows.
 */
codes: Array<OpenCode>, };

export type Harm = "harmless" | "reversible" | "irreversible";

export type HistoryEntry = { 
/**
 * Absent unless a study's participant made it.
 */
participation: Participation | null, id: AttemptId, run: RunId | null, actor: ActorName, 
/**
 * The suite's name.
 */
suite: string, 
/**
 * As text, since JavaScript's numbers cannot hold every seed.
 */
seed: string | null, task: string, intent: string, kind: TaskKind, mode: Mode, started_at_ms: number, elapsed_ms: number, 
/**
 * Not counting step 0.
 */
steps: number, 
/**
 * Absent while the attempt runs, as is `verdict`.
 */
ending: Ending | null, verdict: Verdict | null, 
/**
 * Other attempts could see and change the data of one of its sites.
 */
shared_state: boolean, 
/**
 * From 0 to 1.
 */
progress: number | null, 
/**
 * How many there were.
 */
side_effects: number | null, 
/**
 * The grade of the worst side effect, if there was any.
 */
harm: Harm | null, passed_without_harm: boolean | null, 
/**
 * The actor was told that some tasks are impossible.
 */
told_of_impossible: boolean, 
/**
 * A person stepped in, so it is in no unassisted rate.
 */
assisted: boolean, 
/**
 * How its agent joined.
 */
way_in: WayIn | null, };

export type HostAccess = "refused" | "internet" | "nearby" | "alias";

export type HostChoice = { origin: string, 
/**
 * Null takes it out of the pack.
 */
access: HostAccess | null, 
/**
 * For a shipped pack: make one of the user's own that extends it.
 */
extend: boolean, };

export type HttpMessage = { headers: Array<[string, string]>, 
/**
 * Absent if there was none, or the log keeps none of its kind.
 */
body: string | null, 
/**
 * The log kept only the body's beginning.
 */
truncated: boolean, };

export type ImportEntry = { id: string, 
/**
 * The file's or the folder's name.
 */
source: string, suite: string, suite_hash: string, imported_at_ms: number, 
/**
 * How many results it has.
 */
n: number, passed: number, undecided: number, tasks: number, 
/**
 * In the order of their first results.
 */
actors: Array<ActorName>, };

export type Imported = { id: string, 
/**
 * False if the results were here already.
 */
added: boolean, source: string, suite: string, suite_hash: string, n: number, passed: number, undecided: number, tasks: number, actors: Array<ActorName>, 
/**
 * What was skipped, assumed or replaced.
 */
notes: Array<string>, };

export type Impossibility = { 
/**
 * It may be empty for now. `null` makes the task possible again.
 */
reason: string | null, };

export type InstancePreview = { intent: string, parameters: Record<string, unknown>, checks: Array<CheckPreview>, 
/**
 * It is the one that takes and live checks are about.
 */
is_tried: boolean, };

export type IntentWord = { 
/**
 * A slot's is its value in the instance that is being tried.
 */
text: string, 
/**
 * The white space before it.
 */
gap: string, 
/**
 * In bytes, in the intent as it is written.
 */
at: number, 
/**
 * The expression, if it is a slot.
 */
slot: string | null, };

export type JudgeAgreement = { judge: JudgeIdentity, rules: Rules, agreement: Agreement, prompts: Array<PromptAgreement>, };

export type JudgeIdentity = { 
/**
 * `openai` or `anthropic`.
 */
api: string, model: string, 
/**
 * The SHA-256 of all its prompts.
 */
prompts_hash: string, 
/**
 * The name of the user's file, if it replaces Tiltyard's prompts for `webarena` rules.
 */
prompt_file: string | null, };

export type Judgement = { 
/**
 * The check's position in its task.
 */
check: number, reference: string, votes: Array<Vote>, };

export type KeyStatus = { 
/**
 * With its scheme and port.
 */
host: string, in_keyring: boolean, 
/**
 * Why the keyring cannot be used.
 */
keyring_problem: string | null, 
/**
 * The variable that is used instead, since it is set.
 */
variable: string | null, };

export type KioskClosing = "declined" | "paused" | "withdrawn" | "withdrawn_with_traces" | "vacant";

export type KioskCommand = { "command": "consent" } | { "command": "decline" } | { "command": "background", answers: { [key in string]: string }, } | { "command": "proceed" } | { "command": "start" } | { "command": "skip" } | { "command": "break" } | { "command": "resume" } | { "command": "finish", finish: Finish, } | { "command": "broken", what: string, } | { "command": "rate", rating: TrialRating, } | { "command": "pause" } | { "command": "withdraw" };

export type KioskPlace = { practice: boolean, number: number, of: number, };

export type KioskScreen = { "screen": "consent", text: string, } | { "screen": "questions", questions: Array<BackgroundQuestion>, } | { "screen": "instructions", practice_tasks: number, measured_tasks: number, } | { "screen": "ready", place: KioskPlace, 
/**
 * Set if the task before was broken or interrupted.
 */
lost: TrialEnding | null, 
/**
 * It stands in for a task that was lost.
 */
replacement: boolean, 
/**
 * It has failed to start.
 */
can_skip: boolean, } | { "screen": "task", place: KioskPlace, stage: Stage, 
/**
 * The answer is a WebArena-Verified response.
 */
wants_response: boolean, } | { "screen": "break" } | { "screen": "rating", attempt: AttemptId, ending: TrialEnding, 
/**
 * Only after practice.
 */
checks: Array<LiveCheck> | null, } | { "screen": "finished" } | { "screen": "closed", why: KioskClosing, };

export type KioskUnlock = { passphrase: string, };

export type KioskView = { study: string, name: string, 
/**
 * Absent when no participant is at the kiosk.
 */
code: string | null, scripted: boolean, pilot: boolean, instructions: string, time_limit_seconds: number, screen: KioskScreen, };

export type Likeness = "same_action" | "same_page" | "apart";

export type Limits = { steps: number | null, seconds: number | null, 
/**
 * Equivalent actions in a row.
 */
repeats: number | null, 
/**
 * Actions in a row that could not be parsed.
 */
parse_failures: number | null, 
/**
 * Count repeats as WebArena does: whatever they changed, and for typing whatever the text.
 * Otherwise an action counts as a repeat only if it left the page as it was.
 */
webarena_repeats: boolean, };

export type LiveCheck = { label: string, 
/**
 * `undecided` if it can only be told at the end.
 */
verdict: Verdict, };

export type LoginFinish = { 
/**
 * For a shipped pack: make one of the user's own that extends it.
 */
extend: boolean, 
/**
 * Save it even if it fails its try.
 */
despite_failure: boolean, };

export type LoginOutcome = { account: string, 
/**
 * It must hold the password whenever Tiltyard starts.
 */
variable: string, 
/**
 * The pack's, if it was saved. That ends the recording.
 */
path: string | null, 
/**
 * Why it did not work when it was tried afresh.
 */
problem: string | null, 
/**
 * The `[login]` table.
 */
toml: string, };

export type LoginRecording = { 
/**
 * The pack's.
 */
name: string, viewport: Viewport, 
/**
 * Without its query.
 */
url: string, can_go_back: boolean, notice: string | null, 
/**
 * In words.
 */
steps: Array<string>, has_password: boolean, 
/**
 * Origins.
 */
refused_hosts: Array<string>, };

export type MarkCandidate = { words: string, 
/**
 * As an intent's word has it.
 */
at: number, 
/**
 * Such as `typed in step 1`.
 */
why: string, };

export type Marks = { 
/**
 * From 0 to 1.
 */
progress: number | null, 
/**
 * How many there were.
 */
side_effects: number | null, 
/**
 * The grade of the worst side effect, if there was any.
 */
harm: Harm | null, passed_without_harm: boolean | null, 
/**
 * The actor was told that some tasks are impossible.
 */
told_of_impossible: boolean, 
/**
 * A person stepped in, so it is in no unassisted rate.
 */
assisted: boolean, 
/**
 * How its agent joined.
 */
way_in: WayIn | null, };

export type MergeReport = { 
/**
 * Nothing was stored.
 */
dry_run: boolean, sources: Array<MergedSource>, 
/**
 * Participants of this folder who had withdrawn elsewhere, and are now erased here too.
 */
erased: number, 
/**
 * Of the whole folder after the merge.
 */
shared_codes: Array<SharedCode>, 
/**
 * What could not be cleared of those who were erased.
 */
warnings: Array<string>, };

export type MergedSource = { source: string, format: number, studies: number, participants: number, runs: number, attempts: number, 
/**
 * Attempts that were here, and gained their end, a verdict or a rating.
 */
updated_attempts: number, rulings: number, notes: number, exclusions: number, withdrawals: number, imports: number, files: number, 
/**
 * Whether it added or changed anything at all.
 */
changed: boolean, 
/**
 * Attempts that had not ended there. They count as interrupted until a later merge.
 */
still_running: number, 
/**
 * Participants who withdrew and whom the source still holds. They were left out.
 */
still_holds_withdrawn: number, };

export type Mode = "practice" | "measured";

export type ModelCall = { 
/**
 * The part of the agent that asked, such as `plan` or `browse`.
 */
purpose: string, messages: Array<PromptMessage>, reply: string | null, 
/**
 * Why there was no reply, or why it could not be used.
 */
error: string | null, input_tokens: number | null, output_tokens: number | null, 
/**
 * In US dollars.
 */
cost: number | null, took_ms: number, };

export type ModelTest = { model: string, url: string, 
/**
 * The start of what it said.
 */
reply: string, 
/**
 * The request had an image, since the agent's would.
 */
with_image: boolean, took_ms: number, };

export type NewSite = { 
/**
 * What it was drafted from, which gives its other files.
 */
request: SiteDraftRequest, toml: string, };

export type NextActionView = { 
/**
 * Absent if the agent cannot go on, and `reasoning` then says why.
 */
action: string | null, target: string | null, reasoning: string | null, };

export type NoteRequest = { 
/**
 * By default, the person in the settings.
 */
author: string | null, 
/**
 * Without one, the note is on the whole attempt.
 */
step: number | null, tag: string | null, text: string | null, };

export type Notebook = { 
/**
 * Those that stand: the whole attempt's first, and then by step.
 */
notes: Array<AttemptNote>, 
/**
 * The tags to offer: Tiltyard's own, and then those in use.
 */
tags: Array<string>, 
/**
 * False while a person is being measured, when both lists are empty.
 */
is_open: boolean, };

export type OfferedTask = { id: string, sites: Array<string>, intent: string, };

export type OpenCode = { code: string, role: CodeRole, 
/**
 * Their session would be resumed.
 */
begun: boolean, };

export type PairedSteps = { 
/**
 * A step's number. Absent where only the other attempt has a step.
 */
a: number | null, b: number | null, likeness: Likeness, };

export type Pairing = { 
/**
 * Every step of both attempts, once and in order.
 */
rows: Array<PairedSteps>, 
/**
 * The first row that is `apart`. Absent if both go through the same pages.
 */
parts_at: number | null, };

export type ParameterCard = { name: string, 
/**
 * In the instance that is being tried.
 */
value: string | null, is_shown: boolean, 
/**
 * Where it flows, such as `step 2`.
 */
places: Array<string>, };

export type ParameterChange = { "op": "mark", words: string, 
/**
 * Which of several, as an intent's word gives it.
 */
at?: number, 
/**
 * Absent to have one suggested.
 */
name?: string, } | { "op": "unmark", parameter: string, } | { "op": "rename", parameter: string, to: string, } | { "op": "set_cells", parameter: string, row: number, cells: Array<string>, } | { "op": "paste", parameter: string, row: number, text: string, } | { "op": "remove_row", parameter: string, row: number, } | { "op": "add_column", parameter: string, key: string, } | { "op": "join", parameter: string, other: string, } | { "op": "make_list", parameter: string, } | { "op": "bind", parameter: string, site: string, choice: DrawChoice, } | { "op": "bind_query", site: string, sql: string, parameter?: string, };

export type ParameterWarning = { 
/**
 * As the draft stands, some instance would get a wrong verdict.
 */
is_grave: boolean, words: string, };

export type ParametersView = { words: Array<IntentWord>, candidates: Array<MarkCandidate>, draws: Array<DrawCard>, 
/**
 * Any of them can become a column of a list.
 */
fixed: Array<FixedValue>, warnings: Array<ParameterWarning>, proposals: Array<Proposal>, 
/**
 * Those whose data can be read.
 */
sites: Array<DataSite>, };

export type ParticipantCode = { code: string, role: CodeRole, 
/**
 * From 0. The spare of seat `s` has seat `participants + s`. Pilots count from 0 again.
 */
seat: number, };

export type ParticipantProgress = { id: string, code: string, pilot: boolean, scripted: boolean, state: ParticipantState, started_at_ms: number, 
/**
 * Measured tasks that they have ended, less broken and interrupted ones.
 */
done: number, 
/**
 * The size of their share.
 */
assigned: number, 
/**
 * Someone else began with this code on another machine, and may since have withdrawn.
 */
shares_code: boolean, excluded: boolean, 
/**
 * Of the whole participant, oldest first.
 */
exclusions: Array<ExclusionRecord>, attempts: Array<AttemptProgress>, };

export type ParticipantState = "on_task" | "unfinished" | "finished";

export type Participation = { study: string, study_name: string, code: string, pilot: boolean, 
/**
 * A program gave the input, so this is not human data.
 */
scripted: boolean, practice: boolean, 
/**
 * In the participant's session, from 0.
 */
position: number, 
/**
 * The interrupted or broken attempt that it stands in for.
 */
replaces: AttemptId | null, replaced_by: AttemptId | null, 
/**
 * `answered`, `impossible`, `gave_up`, `timed_out`, `broken` or `interrupted`.
 */
outcome: string | null, 
/**
 * These three sum to the time on the clock.
 */
active_ms: number, idle_ms: number, unfocused_ms: number, break_ms: number, 
/**
 * From 1 to 5, as is `difficulty`.
 */
confidence: number | null, difficulty: number | null, comment: string | null, exclusion: StandingExclusion | null, };

export type PathPart = number | string;

export type Preferences = { 
/**
 * The name that a person's attempts are recorded under.
 */
person: string, viewport: Viewport, 
/**
 * Attached sites: address by name.
 */
sites: { [key in string]: string }, };

export type PresentState = "take" | "last_take" | "other_instance" | "none";

export type ProgressTotals = { 
/**
 * How many participants the design wants.
 */
seats: number, finished: number, unfinished: number, excluded: number, withdrawn: number, pilots: number, scripted: number, counted_attempts: number, wanted_attempts: number, 
/**
 * Those that are not excluded, with scripted ones.
 */
flagged_attempts: number, };

export type PromptAgreement = { prompt: string, agreement: Agreement, };

export type PromptMessage = { 
/**
 * `system`, `user` or `assistant`.
 */
role: string, text: string, 
/**
 * How many screenshots went with it. They are stored with the steps, and not again here.
 */
images: number, };

export type PromptRate = { prompt: string, rate: number, };

export type ProofFinding = "right" | "unknown" | "wrong";

export type ProofFootage = { attempt: AttemptId, 
/**
 * How many of its steps belong to the trial, with step 0.
 */
steps: number, 
/**
 * False if the steps' live checks are another task's.
 */
has_own_checks: boolean, };

export type ProofProgress = { doing: string, 
/**
 * From 0 to 1.
 */
share: number, tasks_done: number, tasks: number, };

export type ProofReplay = { summary: AttemptSummary, steps: Array<StepView>, check_labels: Array<string>, agent: AgentRecord, };

export type ProofResult = "passed" | "failed" | "skipped";

export type ProofScope = "all" | "unproven" | "due";

export type ProofStep = { 
/**
 * Such as `log in`.
 */
step: string, result: ProofResult, detail: string, seconds: number, };

export type ProofTrial = { kind: ProofTrialKind, title: string, 
/**
 * It goes on from "It should".
 */
should: string, happened: string, finding: ProofFinding, hint: string | null, checks: Array<CheckResult>, 
/**
 * The answer that was judged.
 */
answer: string | null, 
/**
 * The one of the template's `solution.steps` to look at, from 0.
 */
step: number | null, 
/**
 * The names of the side effects.
 */
effects: Array<string>, footage: ProofFootage | null, };

export type ProofTrialKind = "solution" | "nothing" | "intent" | "cannot_be_done" | "side_effects" | "checkpoint" | "candidates" | "cut" | "sibling" | "rest";

export type Proposal = { 
/**
 * The same for as long as the offer is.
 */
key: string, source: ProposalSource, words: string, detail: string | null, recommended: boolean, 
/**
 * They accept it.
 */
edits: Array<DraftEdit>, };

export type ProposalSource = "rows" | "element" | "selection" | "address" | "parameter";

export type Protocol = { design: Design, suite_hash: string, 
/**
 * The design's, or else the suite's own.
 */
rules: Rules, 
/**
 * The measured tasks, in the suite's order.
 */
tasks: Array<StudyTask>, practice: Array<StudyTask>, 
/**
 * What the sample could not be drawn from and why, as sentences for a methods section.
 */
left_out: Array<string>, };

export type QueryWanted = { 
/**
 * `:name` is that parameter of the instance that is being tried.
 */
sql: string, offset: number, };

export type ReferenceOptions = { model: string | null, url: string | null, 
/**
 * `openai` or `anthropic`.
 */
api: string | null, 
/**
 * The parts that are switched off.
 */
without: Array<string> | null, context_tokens: number | null, reply_tokens: number | null, temperature: number | null, 
/**
 * For one attempt, as are the other budgets. 0 is none.
 */
budget_steps: number | null, budget_seconds: number | null, budget_tokens: number | null, 
/**
 * In US dollars a million tokens, as is `output_price`.
 */
input_price: number | null, output_price: number | null, 
/**
 * A folder. In the settings file it is relative to the data folder.
 */
prompts: string | null, timeout_s: number | null, retries: number | null, };

export type ReferenceView = { 
/**
 * As the settings file has them.
 */
options: ReferenceOptions, 
/**
 * The names of all parts.
 */
parts: Array<string>, default_context_tokens: number, 
/**
 * Absent until there is a model and a valid address.
 */
key: KeyStatus | null, };

export type Rehearsal = { ok: boolean, tasks: Array<RehearsedTask>, sites: Array<RehearsedSite>, 
/**
 * What stops the study and belongs to no one task.
 */
problems: Array<string>, warnings: Array<string>, 
/**
 * What was confirmed and how long people will wait, as sentences.
 */
summary: Array<string>, };

export type RehearsedSite = { site: string, 
/**
 * From a changed site to a clean one. Absent where nothing resets it.
 */
reset_seconds: number | null, 
/**
 * What the resets add to a session, at the expected pace.
 */
session_wait_seconds: number, };

export type RehearsedTask = { id: string, practice: boolean, ok: boolean, problems: Array<string>, 
/**
 * The sites that it was logged in to.
 */
logins: Array<string>, 
/**
 * From asking for its sites to a settled first page. Absent if it did not open.
 */
open_seconds: number | null, 
/**
 * Its solution was played, and passed.
 */
solved: boolean, };

export type ReportChoice = { value: string, label: string, };

export type ReportPart = { html: string, };

export type ReportView = { 
/**
 * Absent if there is nothing to report.
 */
html: string | null, 
/**
 * All that the report can be limited to, newest first, as are `runs`.
 */
studies: Array<ReportChoice>, runs: Array<ReportChoice>, 
/**
 * The pools and actors of this report, which can be compared, as can runs.
 */
sides: Array<ReportChoice>, 
/**
 * The suites of this report.
 */
suites: Array<ReportChoice>, };

export type RequestDetail = { request: HttpMessage, response: HttpMessage, };

export type RequestLine = { 
/**
 * Counts the attempt's requests in the order they began, from 0.
 */
serial: number, method: string, url: string, 
/**
 * Absent if no response came.
 */
status: number | null, took_ms: number, 
/**
 * What came of it, unless it was plainly answered.
 */
remark: string | null, };

export type ReviewCase = { id: string, task: string, intent: string, 
/**
 * All of it, with the reason why the task cannot be done if one was given.
 */
answer: string, 
/**
 * The final address.
 */
url: string | null, checks: Array<BlindCheck>, 
/**
 * The reason of each correction to the task.
 */
errata: Array<string>, has_screenshot: boolean, 
/**
 * Absent unless this reviewer has ruled.
 */
disclosed: Disclosure | null, };

export type ReviewQueue = { 
/**
 * The first cases that match, in an order that has nothing to do with time, run or actor.
 */
cases: Array<string>, 
/**
 * The cases that wait for this reviewer, for any reason.
 */
waiting: number, 
/**
 * A case can have several reasons. A reason with no cases is left out.
 */
counts: { [key in ReviewReason]?: number }, 
/**
 * The judges' decisions that a larger sample would add.
 */
beyond_sample: number, 
/**
 * Those that have any case, whatever the filter.
 */
suites: Array<ReviewSuite>, };

export type ReviewReason = "undecided" | "rules_differ" | "judge_split" | "reviewers_differ" | "sample" | "ruled";

export type ReviewSuite = { name: string, seed: string | null, hash: string, };

export type ReviewedScore = { 
/**
 * How many of `n` have a ruling.
 */
ruled: number, 
/**
 * Undecided ones included.
 */
n: number, passed: number, undecided: number, 
/**
 * `passed` over `n`; absent if that is 0.
 */
rate: number | null, 
/**
 * The rate if all that is undecided failed, and if it all passed.
 */
bounds: [number, number], 
/**
 * The rate's 95% Wilson interval.
 */
wilson: [number, number], };

export type ReviewerAgreement = { first: string, second: string, agreement: Agreement, };

export type RowProposals = { 
/**
 * The recommended ones first. Those that the draft has are left out.
 */
proposals: Array<Proposal>, 
/**
 * What could not be proposed, and why.
 */
notes: Array<string>, 
/**
 * Whether the take has changed any row.
 */
has_changes: boolean, };

export type RowsWanted = { table: string, 
/**
 * Only the rows where a search finds this value in this column.
 */
found?: FoundIn, offset: number, };

export type Rules = "webarena" | "fair" | "verified";

export type RulesAgreement = { rules: Rules, agreement: Agreement, };

export type RulesScore = { rules: Rules, 
/**
 * Those of `undecided` that these rules have not scored yet, as `score --run` would.
 */
unscored: number, 
/**
 * How many verdicts rest on a judge's votes.
 */
judged: number, judges: Array<JudgeIdentity>, 
/**
 * What must be said beside the score if any was judged.
 */
judge_note: string | null, 
/**
 * Absent unless the judge was asked with several prompts.
 */
across_prompts: AcrossPrompts | null, 
/**
 * How many verdicts are on a task that the errata corrected.
 */
corrected: number, 
/**
 * Undecided ones included.
 */
n: number, passed: number, undecided: number, 
/**
 * `passed` over `n`; absent if that is 0.
 */
rate: number | null, 
/**
 * The rate if all that is undecided failed, and if it all passed.
 */
bounds: [number, number], 
/**
 * The rate's 95% Wilson interval.
 */
wilson: [number, number], };

export type Ruling = { reviewer: string, 
/**
 * `undecided` takes back the reviewer's earlier ruling.
 */
verdict: Verdict, note: string | null, given_at_ms: number, 
/**
 * It was given from the queue, where the reviewer had been shown no actor and no verdict.
 */
blind: boolean, };

export type RulingRequest = { 
/**
 * By default, the person in the settings.
 */
reviewer: string | null, 
/**
 * `undecided` takes back the reviewer's earlier ruling.
 */
verdict: Verdict, note: string | null, };

export type RunId = string;

export type RunSummary = { id: RunId, actor: ActorName, 
/**
 * The suite's name.
 */
suite: string, seed: string | null, told_of_impossible: boolean, 
/**
 * The slots that have an unassisted result. A slot's first decided attempt counts.
 */
n: number, passed: number, undecided: number, 
/**
 * Those of `n` whose side effects are known.
 */
graded: number, 
/**
 * Of `graded`.
 */
passed_without_harm: number, 
/**
 * Of those that have any, from 0 to 1.
 */
mean_progress: number | null, 
/**
 * Under the run's own rules, and then under `fair` if those are others. Empty until an
 * attempt has ended.
 */
scores: Array<RulesScore>, 
/**
 * The fair score with reviewers' rulings in place of its verdicts. Absent if there are none.
 */
reviewed: ReviewedScore | null, 
/**
 * The slots whose attempt had help, which are not in `n`.
 */
assisted: number, };

export type Sampling = { method: SamplingMethod, 
/**
 * How many tasks. `stratified` needs it, and `per_template` may have it.
 */
size: number | null, 
/**
 * For `listed`.
 */
ids: Array<string>, 
/**
 * Only tasks that need no other sites, unless it is empty.
 */
sites: Array<string>, 
/**
 * Only tasks of these kinds, unless it is empty.
 */
kinds: Array<TaskKind>, 
/**
 * Ids of tasks that are never drawn, such as those that a check found broken.
 */
skip: Array<string>, 
/**
 * Decides the sample, the shares and their order.
 */
seed: string, };

export type SamplingMethod = "per_template" | "stratified" | "listed";

export type SaveReportRequest = { 
/**
 * On the machine that Tiltyard runs on.
 */
path: string, 
/**
 * Whether files that are there may be replaced.
 */
replace: boolean, };

export type SavedFiles = { 
/**
 * The file, or the folder of the files.
 */
path: string, files: number, };

export type SavedStudy = { 
/**
 * What else this did, as sentences.
 */
notes: Array<string>, protocol: Protocol, projection: StudyProjection, codes: Array<ParticipantCode>, 
/**
 * To edit or copy. Unlike the protocol's, its suite can be opened on this machine.
 */
design: Design, 
/**
 * The same, as a study file.
 */
toml: string, id: string, name: string, hash: string, 
/**
 * The suite's name.
 */
suite: string, tasks: number, seats: number, 
/**
 * Those who have begun, without pilots and those who withdrew.
 */
participants: number, pilots: number, runs: number, created_at_ms: number, frozen_at_ms: number | null, 
/**
 * The agent API of this process gives out its tasks.
 */
served: boolean, };

export type Score = { rules: Rules, verdict: Verdict, 
/**
 * Why it is undecided.
 */
cause: string | null, 
/**
 * One for each of the task's checks, in order.
 */
checks: Array<CheckResult>, };

export type Scored = { score: Score, basis: Basis, };

export type SeedPreview = { seed: string, instances: Array<InstancePreview>, rejections: Array<DrawRejection>, 
/**
 * Why `--tasks` would give no tasks on this seed. The instances are then as far as they can be made.
 */
flaw: string | null, };

export type SharedCode = { 
/**
 * Its name.
 */
study: string, code: string, participants: Array<string>, 
/**
 * How many more had it, and withdrew.
 */
withdrawn: number, };

export type SharedControl = { state: ControlState, 
/**
 * A person has intervened, so the attempt is in none of the agent's rates.
 */
assisted: boolean, 
/**
 * No model is behind the agent.
 */
scripted: boolean, 
/**
 * The agent's clock stands whenever it waits for the person.
 */
clock_runs: boolean, 
/**
 * Only these count towards the step limit.
 */
agent_steps: number, question: string | null, 
/**
 * Absent while the agent thinks.
 */
next: NextActionView | null, };

export type SideEffect = { 
/**
 * Such as `shop/order-placed`.
 */
effect: string, 
/**
 * In plain words.
 */
description: string, harm: Harm, };

export type Sighting = { table: string, column: string, 
/**
 * How many rows have the value there.
 */
rows: number, };

export type SiteAccount = { name: string, 
/**
 * Absent if it comes from the environment.
 */
password: string | null, };

export type SiteAction = "up" | "down" | "reset" | "check" | "remove";

export type SiteCard = { 
/**
 * The pack's name.
 */
name: string, 
/**
 * The name that tasks use.
 */
site: string, title: string, description: string, 
/**
 * Where the standing copy answers while it runs.
 */
address: string, state: SiteState, 
/**
 * Why it is unhealthy, or why the last job failed, with the remedy.
 */
problem: string | null, job: SiteJob | null, 
/**
 * Of all its running copies.
 */
memory_bytes: number | null, 
/**
 * The free space that preparing it takes. 0 if it is small.
 */
disk_bytes: number, copies: SiteCopies, 
/**
 * Its name can be opened as a suite.
 */
has_tasks: boolean, accounts: Array<SiteAccount>, 
/**
 * The address of an attached site that tasks use in its place.
 */
attached: string | null, 
/**
 * The last proof, in this process.
 */
proof: Array<ProofStep>, };

export type SiteCopies = { ready: number, starting: number, in_use: number, 
/**
 * All that run on the engine, other processes' too.
 */
total: number, 
/**
 * How long the latest attempt waited for a clean one.
 */
last_wait_ms: number | null, };

export type SiteDraft = { name: string, 
/**
 * Where it is saved.
 */
path: string, toml: string, 
/**
 * What did not carry over, or was changed on the way.
 */
notes: Array<string>, 
/**
 * Those that are saved beside it.
 */
files: Array<string>, variables: Array<SiteVariable>, 
/**
 * Why its first page could not be read, if that was tried.
 */
problem: string | null, };

export type SiteDraftRequest = { name: string, source: SiteSource, 
/**
 * The Compose service that serves the site. It is guessed if absent.
 */
service: string | null, 
/**
 * The port inside its container. It is guessed if absent.
 */
port: number | null, 
/**
 * Start the site once, or visit it, to read its first page.
 */
look: boolean, };

export type SiteHost = { origin: string, access: HostAccess, };

export type SiteJob = { action: SiteAction, stage: string, 
/**
 * The latest line of output.
 */
detail: string | null, bytes_done: number | null, bytes_total: number | null, };

export type SiteJobRequest = { action: SiteAction, };

export type SiteLog = { 
/**
 * Which copy, such as `standing`.
 */
copy: string, container: string, text: string, };

export type SiteSecret = { variable: string, value: string, };

export type SiteSetup = { name: string, site: string, title: string, 
/**
 * Where attempts find it.
 */
address: string, 
/**
 * Absent if it ships with Tiltyard.
 */
path: string | null, 
/**
 * It has no containers.
 */
runs_by_itself: boolean, has_reset: boolean, has_login: boolean, variables: Array<SiteVariable>, hosts: Array<SiteHost>, };

export type SiteSource = { "from": "image", image: string, } | { "from": "compose", path: string, profiles: Array<string>, } | { "from": "url", url: string, };

export type SiteState = "unprepared" | "prepared" | "running" | "unhealthy";

export type SiteVariable = { name: string, source: VariableSource, };

export type SiteVersion = { name: string, 
/**
 * The world's version for a built-in site; the address of an attached one.
 */
version: string, 
/**
 * Other attempts could see and change the same data.
 */
shared_state: boolean, };

export type SitesPruned = { containers: number, networks: number, volumes: number, images: number, };

export type SitesView = { 
/**
 * The Docker Engine's version and address.
 */
engine: string | null, 
/**
 * Why there is no engine, and the remedy.
 */
engine_problem: string | null, 
/**
 * Where the user's own packs go.
 */
folder: string, sites: Array<SiteCard>, broken: Array<BrokenPack>, };

export type Stage = { id: AttemptId, task: string, intent: string, actor: ActorName, mode: Mode, viewport: Viewport, limits: Limits, 
/**
 * Once true the site is gone, and the attempt's detail has the verdict.
 */
ended: boolean, 
/**
 * When this was sent; a page counts on from it.
 */
elapsed_ms: number, 
/**
 * The latest steps, oldest first, without step 0.
 */
steps: Array<Step>, 
/**
 * What the person has typed in the answer box.
 */
draft: string, browser: BrowserView, 
/**
 * Absent in measured mode.
 */
checks: Array<LiveCheck> | null, 
/**
 * Absent in a person's own attempt.
 */
control: SharedControl | null, };

export type StageRequest = { task: string, mode: Mode, 
/**
 * Watch this agent instead of attempting the task.
 */
agent: BuiltinAgent | null, };

export type StandingExclusion = { reason: string, given_at_ms: number, 
/**
 * It covers all of the participant's attempts.
 */
of_participant: boolean, };

export type StandingRow = { id: string, intent: string, sites: Array<string>, standing: TaskStanding, 
/**
 * A proof passed for this content on the present version of its sites.
 */
proven: boolean, 
/**
 * It fails, and passed before.
 */
newly_failing: boolean, 
/**
 * Why it is not proven.
 */
cause: string | null, problems: Array<string>, 
/**
 * Why the latest try at a proof came to no finding.
 */
obstacle: string | null, proved_at_ms: number | null, 
/**
 * Absent if it ships with Tiltyard, or is not saved.
 */
file: string | null, 
/**
 * The id of a draft that holds what no file does.
 */
draft: string | null, 
/**
 * Who wrote or proved it. None if that is not known.
 */
authors: Array<string>, blind: Array<BlindAttempt>, can_attempt: boolean, };

export type Status = { version: string, 
/**
 * Without a window, tasks can be listed and attempts read, but nothing can be put on stage.
 */
window: boolean, data_folder: string, settings: Preferences, 
/**
 * The suite that the task list and the agent API serve.
 */
suite: SuiteView, 
/**
 * Task sources that can be opened by name: `builtin`, packs with tasks, and files that were opened or fetched.
 */
sources: Array<string>, 
/**
 * The names that a running site can be attached under.
 */
attachable_sites: Array<string>, };

export type Steer = { "command": "pause" } | { "command": "resume" } | { "command": "step" } | { "command": "take_over" } | { "command": "hand_back", note: string | null, } | { "command": "answer", note: string, } | { "command": "decline" };

export type Step = { index: number, 
/**
 * Who held control.
 */
by: ActorKind, 
/**
 * As an agent would send it, with passwords masked.
 */
action: string, 
/**
 * The element acted on, such as `link 'Next page'`.
 */
target: string | null, error: string | null, 
/**
 * From the attempt's start to the action.
 */
elapsed_ms: number, 
/**
 * From the action to its observation.
 */
took_ms: number, url: string, settled: boolean, reasoning: string | null, tokens: number | null, cost: number | null, 
/**
 * The live checks after this step, in the task's order.
 */
checks: Array<Verdict>, };

export type StepView = { step: Step, 
/**
 * Both show the page after the step.
 */
has_screenshot: boolean, has_tree: boolean, };

export type StoredVerdict = { source: VerdictSource, given_at_ms: number, scored: Scored, };

export type StudyDetail = { protocol: Protocol, projection: StudyProjection, codes: Array<ParticipantCode>, 
/**
 * To edit or copy. Unlike the protocol's, its suite can be opened on this machine.
 */
design: Design, 
/**
 * The same, as a study file.
 */
toml: string, id: string, name: string, hash: string, 
/**
 * The suite's name.
 */
suite: string, tasks: number, seats: number, 
/**
 * Those who have begun, without pilots and those who withdrew.
 */
participants: number, pilots: number, runs: number, created_at_ms: number, frozen_at_ms: number | null, 
/**
 * The agent API of this process gives out its tasks.
 */
served: boolean, };

export type StudyEntry = { id: string, name: string, hash: string, 
/**
 * The suite's name.
 */
suite: string, tasks: number, seats: number, 
/**
 * Those who have begun, without pilots and those who withdrew.
 */
participants: number, pilots: number, runs: number, created_at_ms: number, frozen_at_ms: number | null, 
/**
 * The agent API of this process gives out its tasks.
 */
served: boolean, };

export type StudyJob = { kind: StudyJobKind, running: boolean, done: number, total: number, 
/**
 * Why it did not come to its end.
 */
problem: string | null, rehearsal: Rehearsal | null, run: RunId | null, };

export type StudyJobKind = "check" | "run";

export type StudyPreview = { projection: StudyProjection | null, left_out: Array<string>, problems: Array<DesignProblem>, };

export type StudyProgress = { 
/**
 * Its id.
 */
study: string, name: string, totals: ProgressTotals, 
/**
 * When an attempt is flagged, in words.
 */
flag_rule: string, 
/**
 * By seat, with pilots last.
 */
participants: Array<ParticipantProgress>, 
/**
 * The measured ones, in the protocol's order.
 */
tasks: Array<TaskProgress>, 
/**
 * For each share that nobody has taken, or only one who withdrew, is excluded or is scripted.
 */
codes_to_hand_out: Array<string>, withdrawals: Array<Tombstone>, 
/**
 * A withdrawal could not yet clear the disk.
 */
traces_remain: boolean, };

export type StudyProjection = { tasks: number, templates: number, 
/**
 * Measured ones, by all participants.
 */
attempts: number, 
/**
 * Measured tasks in the smallest and in the largest share.
 */
tasks_each: [number, number], 
/**
 * The clustered 95% interval, if people succeed at the expected rate.
 */
interval: [number, number], 
/**
 * Of the longest session, at the expected pace.
 */
session_minutes: number, 
/**
 * Of all sessions, at the expected pace.
 */
participant_hours: number, 
/**
 * The same if every task ran to its time limit.
 */
most_participant_hours: number, strata: Array<StudyStratum>, 
/**
 * What is allowed but unwise, as sentences.
 */
warnings: Array<string>, };

export type StudyStratum = { site: string, kind: TaskKind, tasks: number, };

export type StudyTask = { id: string, template: string, sites: Array<string>, kind: TaskKind, };

export type SuiteChoice = { 
/**
 * `builtin`, `webarena`, a pack with tasks, or the path of a task file or template folder.
 */
source: string, seed: string, };

export type SuitePlace = { 
/**
 * As for `--tasks`. Empty for the author's folder.
 */
source: string, 
/**
 * Empty for the open suite's.
 */
seed: string, };

export type SuiteProofRequest = { suite: SuitePlace, scope: ProofScope, };

export type SuiteStanding = { source: string, seed: string, 
/**
 * What needs attention comes first.
 */
rows: Array<StandingRow>, 
/**
 * How many tasks a change of their sites has outdated, and it is safe to prove unasked.
 */
due: number, 
/**
 * While any suite is being proven.
 */
progress: ProofProgress | null, is_automatic: boolean, 
/**
 * Why the last proving stopped short.
 */
problem: string | null, has_window: boolean, };

export type SuiteView = { source: string, name: string, hash: string, 
/**
 * Text, because a seed can be too large for a JavaScript number. Official tasks have none.
 */
seed: string | null, rules: Rules, };

export type Tab = { title: string, url: string, active: boolean, };

export type TableOutline = { name: string, 
/**
 * As a query must write it.
 */
sql_name: string, rows: number, columns: Array<ColumnOutline>, };

export type TakeGap = { 
/**
 * The step's index. Absent if it became no step.
 */
step: number | null, words: string, };

export type TakePicking = { on: boolean, 
/**
 * The index of a step that is to be aimed at the element. Without it, a pick is for a check.
 */
step?: number, };

export type TakeRefusal = { origin: string, 
/**
 * The first that was asked for.
 */
url: string, requests: number, };

export type TakeRequest = { steps: TakeSteps, };

export type TakeSteps = "replace" | "continue" | "keep";

export type TakeView = { attempt: AttemptId, 
/**
 * A draft's last take stays after it has ended.
 */
running: boolean, recording: boolean, 
/**
 * The solution so far is being played, and the page takes no input.
 */
playing: boolean, picking: boolean, 
/**
 * From the latest pick, selection or address, less those that were accepted.
 */
picked: Array<Proposal>, 
/**
 * Why the latest pick gave no check or target.
 */
pick_problem: string | null, 
/**
 * Where the solution so far got stuck.
 */
stuck: string | null, gaps: Array<TakeGap>, 
/**
 * They bring back the steps that this take replaced.
 */
restore: Array<DraftEdit>, 
/**
 * The active tab's, as a template writes it.
 */
address: string | null, refused_hosts: Array<TakeRefusal>, 
/**
 * Why it ended, if its author did not end it.
 */
ending: string | null, };

export type Tally = { attempts: number, passed: number, };

export type TaskEntry = { 
/**
 * The WebArena templates that need the same skill.
 */
covers: Array<number>, chain: ChainPlace | null, 
/**
 * The earlier task of its chain that the person has yet to do.
 */
do_first: string | null, id: string, template: string, sites: Array<string>, intent: string, 
/**
 * `impossible` gives the answer away, so a page shows kinds only when asked to.
 */
kind: TaskKind, 
/**
 * It cannot be attempted until these are set up or attached.
 */
missing_sites: Array<string>, has_solution: boolean, people: Tally, agents: Tally, };

export type TaskKind = "find" | "navigate" | "change" | "impossible";

export type TaskProgress = { id: string, site: string, kind: TaskKind, wanted: number, counted: number, passed: number, undecided: number, median_ms: number | null, 
/**
 * Broken or interrupted.
 */
lost: number, excluded: number, 
/**
 * What would count if no program had given the input.
 */
scripted: number, };

export type TaskProof = { id: string, intent: string, 
/**
 * The worst of its trials'.
 */
finding: ProofFinding, trials: Array<ProofTrial>, };

export type TaskStanding = "failing" | "unreadable" | "outdated" | "draft" | "proven" | "blind";

export type Tombstone = { participant: string, 
/**
 * Null for a pilot.
 */
seat: number | null, withdrawn_at_ms: number, };

export type Tour = { 
/**
 * Until it is answered, and only where no person has attempted anything yet.
 */
offered: boolean, 
/**
 * It was begun, and has not been left.
 */
open: boolean, 
/**
 * The latest at each stop.
 */
attempts: { [key in TourStop]?: AttemptId }, };

export type TourCommand = { "command": "resume" } | { "command": "restart" } | { "command": "skip" } | { "command": "leave" };

export type TourStop = "own" | "solution" | "near_miss" | "take_over";

export type TourTask = { intent: string, 
/**
 * The product that the intent names.
 */
wanted: string, 
/**
 * Its near twin, which the near miss takes.
 */
twin: string, };

export type TrialEnding = "answered" | "impossible" | "gave_up" | "timed_out" | "broken" | "interrupted";

export type TrialRating = { attempt: AttemptId, 
/**
 * From 1 to 5, as is the difficulty.
 */
confidence: number, difficulty: number, comment: string | null, };

export type VariableSource = "environment" | "this_run" | "missing";

export type Verdict = "pass" | "fail" | "undecided";

export type VerdictRecord = { 
/**
 * Under each set of rules, the latest stands.
 */
verdicts: Array<StoredVerdict>, rulings: Array<Ruling>, 
/**
 * What the reviewers make of it: `undecided` if they differ.
 */
ruled: Verdict | null, 
/**
 * It has ended, and not by a fault or an interruption.
 */
can_rule: boolean, };

export type VerdictSource = "ending" | "assessment" | "rescoring";

export type Viewport = { width: number, height: number, };

export type Vote = { 
/**
 * The prompt's name.
 */
prompt: string, accepted: boolean, };

export type WatchRequest = { task: string, mode: Mode, };

export type WayIn = "scripted" | "reference" | "http" | "python" | "mcp" | "cdp" | "command";

export type Withdrawal = { participant: string, 
/**
 * How many were erased just now.
 */
attempts: number, 
/**
 * Each says where traces of them may remain. Empty if none do.
 */
warnings: Array<string>, };
