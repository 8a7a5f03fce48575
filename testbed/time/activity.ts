/** The work that is under way in the testbed's own thread. The clock does not jump while there is any. */
export class Activity {
  /** Grows whenever something starts, ends or is seen to happen. */
  version = 0;
  #open = 0;
  #failure?: { readonly error: unknown };

  get busy(): boolean {
    return this.#open > 0;
  }

  /** Notes that something has just happened. */
  touch(): void {
    this.version++;
  }

  /** Starts a piece of work. The function returned ends it, and may be called more than once. */
  begin(): () => void {
    let ended = false;
    this.#open++;
    this.touch();
    return () => {
      if (ended) return;
      ended = true;
      this.#open--;
      this.touch();
    };
  }

  /** Work that nobody awaits. If it fails, so does the run. */
  spawn(work: Promise<unknown>): void {
    void work.catch((error: unknown) => this.fail(error)).finally(this.begin());
  }

  /** Ends the run with an error. The first one counts. */
  fail(error: unknown): void {
    this.#failure ??= { error };
  }

  throwIfFailed(): void {
    if (this.#failure) throw this.#failure.error;
  }
}
