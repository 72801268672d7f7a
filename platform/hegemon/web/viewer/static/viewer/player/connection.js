// Asks the game's server until it answers. That is safe: a move has its number, and counts once.
"use strict";

/** `complain` is given words while the server cannot be reached, and "" when it can again. */
Hegemon.connection = (headers, complain) => {
  const [RETRY_MS, TIMEOUT_MS] = [1000, 30_000];
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

  /** The answer, or null if there is no news. It also gives null as soon as `isNeeded` says no. */
  return async function ask(url, query, body, isNeeded = () => true) {
    const posting = body && {
      method: "POST",
      body: JSON.stringify(body),
      headers: { "Content-Type": "application/json", ...headers },
    };
    for (let failures = 0; isNeeded(); ) {
      let seconds = 0;
      try {
        const options = { cache: "no-store", signal: AbortSignal.timeout(TIMEOUT_MS), ...posting };
        const response = await fetch(`${url}?${new URLSearchParams(query)}`, options);
        if (response.ok) {
          const answer = response.status === 204 ? null : await response.json();
          complain("");
          return answer;
        }
        if ([400, 403, 404].includes(response.status)) {
          location.reload(); // which says why
          await new Promise(() => {});
        }
        seconds = Number(response.headers.get("Retry-After"));
      } catch {
        // Nobody can tell whether it arrived.
      }
      failures = seconds ? 0 : failures + 1; // a server that names a time is only busy
      if (failures !== 1) complain(failures ? "The game cannot be reached. This page keeps trying." : "");
      await pause(seconds * 1000 || RETRY_MS);
    }
    return null;
  };
};
