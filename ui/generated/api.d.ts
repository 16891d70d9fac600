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
contested: number, judges: Array<JudgeAgreement>, rules: Array<RulesAgreement>, reviewers: Array<ReviewerAgreement>, };

export type ApiError = { error: ErrorDetail, };

export type AppEvent = { "event": "stage", stage: Stage | null, } | { "event": "history" } | { "event": "sites" } | { "event": "shortcut", shortcut: AppShortcut, };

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

export type AttemptId = string;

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
follows: AttemptId | null, summary: AttemptSummary, conditions: Conditions, 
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

export type Basis = { 
/**
 * Absent unless the judge was asked something.
 */
judge: JudgeIdentity | null, judgements: Array<Judgement>, 
/**
 * The reason of each erratum that corrected the task.
 */
errata: Array<string>, };

export type BlindCheck = { label: string, expected: string, actual: string, 
/**
 * `actual` is the case's answer.
 */
reads_answer: boolean, };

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

export type CheckResult = { label: string, verdict: Verdict, expected: string, actual: string, 
/**
 * Why it failed or is undecided, in a line.
 */
note: string | null, };

export type CheckpointResult = { label: string, reached: boolean, };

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

export type Find = { 
/**
 * Empty text ends the search. The same text again moves to the next match.
 */
text: string, backwards: boolean, };

export type Finish = { "how": "answer", answer: string, } | { "how": "infeasible", reason: string, } | { "how": "abandon" };

export type Found = { matches: number, };

export type Harm = "harmless" | "reversible" | "irreversible";

export type HistoryEntry = { id: AttemptId, run: RunId | null, actor: ActorName, 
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
told_of_impossible: boolean, };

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
told_of_impossible: boolean, };

export type Mode = "practice" | "measured";

export type Preferences = { 
/**
 * The name that a person's attempts are recorded under.
 */
person: string, viewport: Viewport, 
/**
 * Attached sites: address by name.
 */
sites: { [key in string]: string }, };

export type PromptAgreement = { prompt: string, agreement: Agreement, };

export type PromptRate = { prompt: string, rate: number, };

export type ProofResult = "passed" | "failed" | "skipped";

export type ProofStep = { 
/**
 * Such as `log in`.
 */
step: string, result: ProofResult, detail: string, seconds: number, };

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
verdict: Verdict, note: string | null, given_at_ms: number, };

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

export type SideEffect = { 
/**
 * Such as `shop/order-placed`.
 */
effect: string, 
/**
 * In plain words.
 */
description: string, harm: Harm, };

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

export type SiteState = "unprepared" | "prepared" | "running" | "unhealthy";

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
checks: Array<LiveCheck> | null, };

export type StageRequest = { task: string, mode: Mode, 
/**
 * Watch this agent instead of attempting the task.
 */
agent: BuiltinAgent | null, };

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

export type SuiteChoice = { 
/**
 * `builtin`, `webarena`, a pack with tasks, or the path of a task file or template folder.
 */
source: string, seed: string, };

export type SuiteView = { source: string, name: string, hash: string, 
/**
 * Text, because a seed can be too large for a JavaScript number. Official tasks have none.
 */
seed: string | null, rules: Rules, };

export type Tab = { title: string, url: string, active: boolean, };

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
