// The messages between a Sandbox and its worker thread.

/** What a worker is started with. */
export interface SandboxData {
  readonly clock: SharedArrayBuffer;
  readonly compileCache?: string;
  readonly moduleUrl: string;
  readonly exportName: string;
  /** It yields the CPU to the stand-in and the control plane. */
  readonly yields: boolean;
}

export type ToWorker =
  | { readonly type: 'invoke'; readonly payload: string; readonly context: object; readonly endsAt: number }
  | { readonly type: 'probe' }
  | { readonly type: 'jumped' };

/** What a worker is doing. */
export interface Probe {
  readonly type: 'probe';
  /** Loading its code, or waiting for the operating system. */
  readonly working: boolean;
  readonly openRequests: number;
  /** Grows whenever a request starts or ends, or a timer fires. */
  readonly version: number;
  readonly nextDue: number;
}

export type FromWorker =
  | { readonly type: 'result'; readonly payload: string }
  | { readonly type: 'error'; readonly errorType: string; readonly errorMessage: string }
  | { readonly type: 'loaded' }
  | { readonly type: 'log'; readonly text: string }
  | Probe;
