// What the parameters section hands to its parts.

/** @import { ParameterChange, ParametersView } from "../../generated/api.js" */
/** @import { Workbench } from "../workbench.js" */

/**
 * @typedef {object} Desk
 * @property {() => Workbench} bench
 * @property {() => ParametersView} view
 * @property {(change: ParameterChange) => Promise<void>} send It resolves once the change shows, and rejects if it is refused.
 * @property {(start?: {parameter: string, sql?: string}) => void} browse
 */

export {};
