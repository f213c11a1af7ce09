import type { ComponentType } from 'react';
import type { ProcedureInput, ProcedureName, Procedures } from '../../shared/procedures';
import type { FlowState } from './flow';

export type OperationName = {
  [Name in ProcedureName]: Procedures[Name]['effect'] extends 'operation' ? Name : never;
}[ProcedureName];

export interface OperationRequest<Name extends OperationName = OperationName> {
  name: Name;
  /** One for each repository. */
  inputs: ProcedureInput<Name>[];
  title: string;
  /** On the button that confirms. */
  verb: string;
  /** Skip the dialog when nothing is refused or at stake. */
  oneClick?: boolean;
  /** It cannot be undone. */
  destroys?: boolean;
  /** Boolean inputs to offer as ticks, with their first values. */
  switches?: Record<string, boolean>;
  /** Shown above the plan in every stage: a total, a picture of the progress, or what to do next. */
  Aside?: ComponentType<{ state: FlowState }>;
}
