import { describe, expect, test } from "vitest";
import { findJob } from "../../../kernel-lib/src/diagnose/job/find-job";
import { jobsFromText, startedJobs } from "../../../kernel-lib/src/diagnose/slurm/read-jobs";

const read = (text: string, timeZone = "UTC") =>
  startedJobs(jobsFromText({ name: "jobs.txt", text }, { timeZone }));
const brief = (text: string) => read(text).map(({ id, nodes }) => `${id} ${nodes.join()}`);

const [start, end] = [new Date("2026-03-01T10:00Z"), new Date("2026-03-01T12:30Z")];
const DONE = { id: "7", name: "a b|c", user: "u1", state: "COMPLETED", start, end };
const nodes = ["cn1", "cn3"];

const scontrol = (head: string, state = "COMPLETED", nodeList = "cn[1,3]") => `${head}
   UserId=u1(1001) GroupId=g(100) MCS_label=N/A
   JobState=${state} Reason=None Dependency=(null)
   StartTime=2026-03-01T10:00:00 EndTime=2026-03-01T12:30:00 Deadline=N/A
   ReqNodeList=cn9 ExcNodeList=(null)
   NodeList=${nodeList}
   Comment=not NodeList=cn8

`;
const seconds = (time: Date) => +time / 1000;

describe("saved output of Slurm", () => {
  test.each([
    ["scontrol", scontrol("JobId=7 JobName=a b|c")],
    ["scontrol --oneliner", scontrol("JobId=7 JobName=a b|c").replace(/\s+/g, " ")],
    [
      "sacct --parsable2",
      `JobID|JobName|User|State|Start|End|NodeList
7|a b|c|u1|COMPLETED|2026-03-01T10:00:00|2026-03-01T12:30:00|cn[1,3]
7.batch|batch||COMPLETED|2026-03-01T10:00:00|2026-03-01T12:30:00|cn1
8|x|u1|CANCELLED by 0|None|2026-03-01T12:30:00|None assigned`,
    ],
    [
      "sacct --parsable, with a duration",
      `JobID|JobName|User|State|Start|Elapsed|NodeList|
7|a b|c|u1|COMPLETED|${seconds(start)}|02:30:00|cn[1,3]|`,
    ],
    [
      "sacct",
      `JobID     JobName  User      State               Start                 End NodeList 
------ ---------- ----- ---------- ------------------- ------------------- -------- 
7           a b|c    u1  COMPLETED 2026-03-01T10:00:00 2026-03-01T12:30:00  cn[1,3] 
7.0          srun        COMPLETED 2026-03-01T10:00:00 2026-03-01T12:30:00  cn[1,3] `,
    ],
    [
      "squeue",
      `Sun Mar 01 13:00:00 2026
  JOBID  NAME USER     STATE          START_TIME            END_TIME NODES NODELIST(REASON)
      7 a b|c   u1 COMPLETED 2026-03-01T10:00:00 2026-03-01T12:30:00     2 cn[1,3]
8_[1-9]     x   u1   PENDING                 N/A                 N/A     4 (Nodes required for job are DOWN)`,
    ],
    [
      "squeue --json",
      JSON.stringify({
        jobs: [
          {
            ...{ job_id: 7, name: "a b|c", user_name: "u1", nodes: "cn[1,3]" },
            ...{ job_state: ["COMPLETED"], array_job_id: { set: true, number: 0 } },
            ...{ start_time: { set: true, number: seconds(start) }, end_time: seconds(end) },
          },
        ],
      }),
    ],
  ])("from %s gives the job", (_, text) => {
    expect(read(text)).toEqual([{ ...DONE, nodes }]);
  });

  test("gives a running job no end, since Slurm's is only its limit", () => {
    expect(read(scontrol("JobId=7 JobName=x", "RUNNING"))[0]).not.toHaveProperty("end");
  });

  test("is read in the site's zone, and says so if none was given", () => {
    const text = scontrol("JobId=7 JobName=x");
    expect(read(text, "Asia/Tokyo")[0].start).toEqual(new Date("2026-03-01T01:00Z"));
    expect(jobsFromText({ name: "jobs.txt", text })[0]).toMatchObject({ start, zoneAssumed: true });
  });

  test.each([
    ["2026/03/01 10:00:00", true],
    ["2026-03-01T10:00:00+0000", undefined],
    [seconds(start), undefined],
  ])("says whether the zone of %s is assumed", (time, zoneAssumed) => {
    const [job] = jobsFromText({ name: "jobs.txt", text: `JobID|NodeList|Start\n7|cn1|${time}\n` });
    expect([job.start, job.zoneAssumed]).toEqual([start, zoneAssumed]);
  });

  test("may have a prompt above it, and warnings in it", () => {
    const text = `[u1@login ~]$ sacct -P -o JobID,NodeList
JobID|NodeList
sacct: warning: The database is slow
7|cn1
`;
    expect(brief(text)).toEqual(["7 cn1"]);
  });

  test("takes no field from a job's name", () => {
    const text = scontrol("JobId=7 JobName=x NodeList=cn6 JobState=RUNNING");
    for (const form of [text, text.replace(/\s+/g, " ")]) {
      expect(read(form)).toMatchObject([{ nodes, end, name: "x NodeList=cn6 JobState=RUNNING" }]);
    }
  });

  test("keeps sacct's columns after a name that is not ASCII", () => {
    const text = "JobID JobName NodeList\n----- ------- --------\n7        éé      cn1\n";
    expect(read(text)).toMatchObject([{ name: "éé", nodes: ["cn1"] }]);
  });

  test("may be several tables, and the last word on a job counts", () => {
    expect(brief("JOBID NODELIST\n7 cn1\n8 cn2\nJobID|NodeList\n7|cn3\n")).toEqual([
      "7 cn3",
      "8 cn2",
    ]);
  });

  test.each([
    ["JobID NodeList\n----- --------\n7     cn[1,3,+\n", /line 3: The nodes of job "7" are cut/],
    ["JOBID NODES NODELIST\n7 3 a1,b1\n", /line 2: .*"a1,b1" is not 3 nodes/],
    ["JobID|NodeList|Start\n7|cn1", /line 2: This line has 2 of the heading's 3 columns/],
    ["Comment|JobID|JobName|NodeList\na|b.c|7|x|cn1\n", /line 2: This line has more than/],
    ["JobID|NodeList|Start\n7|cn1|10:00:00\n", /line 2: "10:00:00" is not a whole date/],
    ["JobID|JobName|State\n7|x|RUNNING\n", /line 1: There is no NodeList column/],
    ["7 batch x u1 R 1:00 1 cn1\n", /line 1: .* is not the heading of a table of jobs/],
    [
      `${scontrol("JobId=7 JobName=x")}JobId=8 JobName=y\n`,
      /line 9: Job "8" has no whole NodeList/,
    ],
    ["JobId=7 JobName=x\n NodeList=cn01", /line 1: Job "7" has no whole NodeList/],
    ['{"nodes":[]}', /not a list of jobs/],
    ["\n", /The file is empty/],
  ])("refuses %j", (text, message) => {
    expect(() => read(text)).toThrow(message);
  });
});

describe("a job's id", () => {
  const jobs = read(
    scontrol("JobId=11 ArrayJobId=10 ArrayTaskId=1 JobName=x", "RUNNING", "cn1") +
      scontrol("JobId=12 ArrayJobId=10 ArrayTaskId=2 JobName=x", "RUNNING", "cn2") +
      scontrol("JobId=20 HetJobId=20 HetJobOffset=0 JobName=x", "RUNNING", "cn3") +
      scontrol("JobId=21 HetJobId=20 HetJobOffset=1 JobName=x", "RUNNING", "cn4"),
  );

  test.each([
    ["10_2", ["cn2"]],
    ["12", ["cn2"]],
    ["20", ["cn3", "cn4"]],
    ["20+1", ["cn4"]],
    ["1", undefined],
  ])("%s stands for %j", (id, expected) => {
    expect(findJob(jobs, id)?.nodes).toEqual(expected);
  });

  test("of an array is refused, with its tasks", () => {
    expect(() => findJob(jobs, "10")).toThrow('Give one of its tasks: "10_1", "10_2".');
  });
});
