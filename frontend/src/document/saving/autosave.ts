import { ApiError } from "../../api/client";
import { stringifyJson } from "../../api/json";
import type { FlowDocument } from "../types";

const PAUSE_MS = 600;
const RETRY_MS = 3000;

/** A document, and the ETag of the stored draft that it is or began from. */
export interface Draft {
  document: FlowDocument;
  etag: string;
}

export interface SaveState {
  status: "saved" | "saving" | "offline" | "conflict" | "refused";
  /** Why the work is not saved, in words for the author. */
  reason?: string;
}

export interface Ports {
  load(): Promise<Draft>;
  /** Resolves to the new ETag. */
  store(draft: Draft): Promise<string>;
  /** Keeps unsaved work in the browser; `null` says that there is none. */
  backUp(draft: Draft | null): void;
  report(state: SaveState): void;
}

const CONFLICT: SaveState = { status: "conflict", reason: "This flow was changed in another tab or by someone else." };
const OFFLINE: SaveState = { status: "offline", reason: "The server cannot be reached." };

function explain(error: unknown): SaveState {
  if (!(error instanceof ApiError) || error.status === 0 || error.status >= 500) return OFFLINE;
  return error.status === 412 ? CONFLICT : { status: "refused", reason: error.message };
}

/** Saves one draft after each pause in editing, one request at a time, and never over someone else's work. */
export class Autosave {
  state: SaveState = { status: "saved" };
  private saved: Draft;
  private latest: FlowDocument;
  /** Sent with no answer: the server may have any of them. */
  private unconfirmed = new Set<FlowDocument>();
  private running: Promise<void> | null = null;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private closed = false;

  constructor(
    draft: Draft,
    private readonly ports: Ports,
  ) {
    this.saved = draft;
    this.latest = draft.document;
  }

  get etag(): string {
    return this.saved.etag;
  }

  edited(document: FlowDocument): void {
    if (document === this.latest) return;
    this.latest = document;
    if (this.state.status === "saved") this.enter({ status: "saving" });
    this.saveIn(PAUSE_MS);
  }

  /** Goes on from a draft that was loaded again. Any conflict is over. */
  continueFrom(draft: Draft): void {
    this.saved = draft;
    this.latest = draft.document;
    this.unconfirmed.clear();
    this.backUp();
    this.enter({ status: "saved" });
  }

  backUp(): void {
    this.ports.backUp(this.isClean() ? null : { document: this.latest, etag: this.saved.etag });
  }

  /** Saves now. Rejects with the reason when that fails. */
  async flush(): Promise<void> {
    await this.save();
    if (this.state.reason) throw new Error(`Your latest changes are not saved. ${this.state.reason}`);
  }

  /** Makes a last attempt, and no more after it. */
  close(): Promise<void> {
    this.closed = true;
    return this.flush();
  }

  private isClean(): boolean {
    return this.latest === this.saved.document && this.unconfirmed.size === 0;
  }

  private enter(state: SaveState): void {
    this.state = state;
    if (!this.closed) this.ports.report(state);
  }

  private saveIn(delay: number): void {
    clearTimeout(this.timer);
    if (!this.closed) this.timer = setTimeout(() => this.save(), delay);
  }

  private async save(): Promise<void> {
    clearTimeout(this.timer);
    this.backUp();
    if (this.state === CONFLICT) return;
    this.running ??= this.catchUp().finally(() => {
      this.running = null;
    });
    await this.running;
  }

  private async catchUp(): Promise<void> {
    try {
      while (!this.isClean()) {
        this.saved = await this.send(this.latest);
        this.unconfirmed.clear();
        this.backUp();
      }
      this.enter({ status: "saved" });
    } catch (error) {
      this.enter(explain(error));
      if (this.state === OFFLINE) this.saveIn(RETRY_MS);
    }
  }

  private async send(document: FlowDocument): Promise<Draft> {
    this.unconfirmed.add(document);
    try {
      return { document, etag: await this.ports.store({ document, etag: this.saved.etag }) };
    } catch (error) {
      if (explain(error) !== CONFLICT) throw error;
      // When only the answer to a save was lost, the "newer" draft is our own.
      const stored = await this.ports.load();
      const text = stringifyJson(stored.document);
      const ours = [...this.unconfirmed].find((sent) => stringifyJson(sent) === text);
      if (!ours) throw error;
      return { document: ours, etag: stored.etag };
    }
  }
}
