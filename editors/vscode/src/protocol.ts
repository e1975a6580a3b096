// sfnd's extensions to LSP, as docs/protocol.md specifies them.
import {
  NotificationType,
  RequestType,
  type Position,
  type Range,
  type TextDocumentIdentifier,
  type TextDocumentPositionParams,
} from 'vscode-languageclient/node';

export type IRFormat = 'llvm' | 'native';

export interface IRParams {
  textDocument: TextDocumentIdentifier;
  format: IRFormat;
  position?: Position;
}

export interface IR {
  text: string;
  mappings: { line: number; range: Range }[];
  stale?: boolean;
}

export type EventKind = 'live' | 'borrowed' | 'moved' | 'dropped';

export interface Lifetime {
  name: string;
  events: { kind: EventKind; range: Range; reason: string }[];
}

export interface Status {
  state: 'loading' | 'ready';
  done: number;
  total: number;
}

export const irRequest = new RequestType<IRParams, IR | null, void>('sfnd/ir');
export const lifetimeRequest = new RequestType<TextDocumentPositionParams, Lifetime | null, void>('sfnd/lifetime');
export const statusNotification = new NotificationType<Status>('sfnd/status');
