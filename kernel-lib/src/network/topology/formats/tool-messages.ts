/**
 * What InfiniBand's tools write to standard error, which `2>&1` saves with their output. Some
 * messages start with a source file, whose folder depends on how rdma-core was built.
 */
const MESSAGE = /^(?:(?:\S+: )?ib(?:warn|error|panic):|[\w./+~-]+\.c:\d+[;:]|DR path )/;

export function isToolMessage(line: string): boolean {
  return MESSAGE.test(line);
}

/** The simulator's greeting and the progress that `--show` prints tell of no trouble. */
export function isTroubleMessage(line: string): boolean {
  return isToolMessage(line) && !/^DR path |\bsim_connect: attached/.test(line);
}
