// A search is a generator that yields queries and resumes with their answers. The same search can therefore run
// synchronously on the CPU, or asynchronously and in batches on the GPU.
export type Search<Query, Answer, Result> = Generator<Query, Result, Answer>;

export function runSearch<Query, Answer, Result>(
  search: Search<Query, Answer, Result>,
  answerQuery: (query: Query) => Answer,
): Result {
  let step = search.next();
  while (!step.done) step = search.next(answerQuery(step.value));
  return step.value;
}

export async function runSearchAsync<Query, Answer, Result>(
  search: Search<Query, Answer, Result>,
  answerQuery: (query: Query) => Answer | Promise<Answer>,
): Promise<Result> {
  let step = search.next();
  while (!step.done) step = search.next(await answerQuery(step.value));
  return step.value;
}

/** Advances `searches` in lockstep, so that the queries of each step form one batch. */
export function* combineSearches<Query, Answer, Result>(
  searches: Search<Query[], Answer[], Result>[],
): Search<Query[], Answer[], Result[]> {
  let steps = searches.map((search) => search.next());
  while (steps.some(({ done }) => !done)) {
    const answers = yield steps.flatMap((step) => (step.done ? [] : step.value));
    let offset = 0;
    steps = steps.map((step, index) =>
      step.done ? step : searches[index]!.next(answers.slice(offset, (offset += step.value.length))),
    );
  }
  return steps.map(({ value }) => value as Result);
}
