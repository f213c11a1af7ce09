export interface ErrorBody {
  code: string;
  message: string;
  remedy: string;
}

/** A failure whose cause we can name. Every host shows it as an `ErrorBody`. */
export class AgentwtError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly remedy: string,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function toErrorBody(error: unknown): ErrorBody {
  if (error instanceof AgentwtError) return { code: error.code, message: error.message, remedy: error.remedy };
  return { code: 'internal', message: messageOf(error), remedy: 'Try again. If it repeats, report this message.' };
}
