// Workers that behave, and workers that do not, played by shell scripts.

#include "harness/workers/Failure.h"
#include "harness/workers/test/Waiting.h"

#include <gmock/gmock.h>

#include <csignal>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace tilefuzz::harness {
namespace {

using program::Verdict;
using testing::HasSubstr;

Worker script(const std::string &text) {
  return {"the script", {{"/bin/sh", "-c", text}}};
}

Reply ask(const std::string &text, const Limits &limits = {}) {
  return script("read -r request; " + text).call({}, limits);
}

std::string errorOf(const std::function<void()> &action) {
  try {
    action();
  } catch (const EnvironmentError &error) {
    return error.what();
  }
  return "no error";
}

TEST(Worker, AttachmentsTravelBothWaysWhateverTheirBytes) {
  std::string bytes = std::string(200'000, '\n') + std::string("\0{x", 3);
  Worker echo = script(R"(while read -r line; do
      echo '{"type": "echo", "attached": 200003}'; head -c 200003 >"$TMPDIR/x"
      cat "$TMPDIR/x"; done)");
  for (int round = 0; round < 2; ++round)
    EXPECT_TRUE(echo.call({}, {}, bytes).attachment == bytes);
}

TEST(Worker, OneThatDiesWithinItsAttachmentHasNotAnswered) {
  Worker half =
      script(R"(read -r _; echo '{"type": "x", "attached": 9}'; echo)");
  EXPECT_EQ(half.call({}, {}, "").end, Reply::End::Died);
}

TEST(Worker, AnAdapterMayHaveAFieldNamedAttached) {
  EXPECT_EQ(ask(R"(echo '{"type": "x", "attached": 9}'; read -r _)").end,
            Reply::End::Answered);
}

TEST(Worker, ServesManyRequestsLargerThanAPipe) {
  Worker worker("cat", {{"cat"}});
  for (char fill : {'a', 'b'}) {
    std::string payload(1 << 20, fill);
    Reply reply = worker.call(
        llvm::json::Object{{"type", "echo"}, {"data", payload}}, {});
    EXPECT_EQ(reply.text("data"), payload);
  }
}

TEST(Worker, ADeathHasThePlaceOfTheLastStage) {
  Failure failure = failureOf(ask(R"(echo '{"type": "stage", "stage": "a"}'
    echo '{"type": "stage", "stage": "b", "pass": "c"}'; kill -SEGV $$)"));
  EXPECT_EQ(failure.verdict, Verdict::Crash);
  EXPECT_EQ(failure.place.str(), "b/c");
  EXPECT_EQ(failure.message, "SIGSEGV");
}

TEST(Worker, ADeathAfterAFailedAssertionIsAnAssert) {
  Failure failure = failureOf(ask(
      R"(echo "cc: f.cpp:3: int f(): Assertion \`n > 0' failed." >&2; exit 1)"));
  EXPECT_EQ(failure.verdict, Verdict::Assert);
  EXPECT_EQ(failure.message, "Assertion `n > 0' failed.");
}

TEST(Worker, ADeathAfterAFatalErrorInXlaHasThatErrorForItsMessage) {
  Failure failure = failureOf(ask("echo 'E1225 12:52:39 2291 compiler.cc:580] "
                                  "LLVM Fatal Error: no cast' >&2; exit 1"));
  EXPECT_EQ(failure.verdict, Verdict::Crash);
  EXPECT_EQ(failure.message, "LLVM Fatal Error: no cast");
}

TEST(Worker, ASanitizersSummaryIsTheMessageUnlessItIsOfASignal) {
  auto messageFor = [](const std::string &summary) {
    return failureOf({.end = Reply::End::Died,
                      .cause = "exit status 1",
                      .exitStatus = 1,
                      .log = "SUMMARY: AddressSanitizer: " + summary + "\n"})
        .message;
  };
  EXPECT_EQ(messageFor("heap-use-after-free (cc+0x1) (BuildId: 62a0) in fold"),
            "AddressSanitizer: heap-use-after-free (cc+0x1) in fold");
  EXPECT_EQ(messageFor("SEGV Fold.cpp:7:3 in fold"), "exit status 1");
}

TEST(Worker, AnAnswerJustBeforeExitCounts) {
  EXPECT_EQ(ask(R"(echo '{"type": "done"}')").type(), "done");
}

TEST(Worker, CpuTimeOfAForkedChildCountsTowardTheDeadline) {
  Reply reply = ask("(while :; do :; done) & wait", {.cpuSeconds = 0.2});
  EXPECT_EQ(failureOf(reply).verdict, Verdict::Timeout);
  EXPECT_THAT(reply.cause, HasSubstr("CPU time"));
}

TEST(Worker, AStallMeetsTheWallClock) {
  Reply reply = ask("sleep 60", {.cpuSeconds = 10, .wallSeconds = 0.2});
  EXPECT_EQ(reply.cause, "no answer in 0.2 s");
}

TEST(Worker, EatingMemoryEndsTheRequest) {
  Reply reply =
      ask("x=0123456789; for i in $(seq 22); do x=$x$x; done; sleep 60",
          {.memoryBytes = 16 << 20});
  EXPECT_EQ(reply.end, Reply::End::OverMemory);
}

TEST(Worker, AQuickAnswerDoesNotHideItsMemory) {
  Worker worker("cat", {{"cat"}});
  llvm::json::Object request{{"type", "echo"}};
  EXPECT_EQ(worker.call(request, {}).end, Reply::End::Answered);
  EXPECT_EQ(worker.call(request, {.memoryBytes = 1}).end,
            Reply::End::OverMemory);
}

TEST(Worker, MemoryThatADaemonOfItsOwnEatsCountsToo) {
  Reply reply = ask(R"((setsid sh -c 'x=0123456789
    for i in $(seq 22); do x=$x$x; done; sleep 60; :' &); sleep 60)",
                    {.wallSeconds = 30, .memoryBytes = 16 << 20});
  EXPECT_EQ(reply.end, Reply::End::OverMemory);
}

TEST(Worker, AnEndlessFloodMeetsTheDeadline) {
  Reply reply = ask("yes >&2", {.wallSeconds = 0.2});
  EXPECT_EQ(reply.end, Reply::End::OverTime);
  EXPECT_LT(reply.log.size(), 70000U);
}

TEST(Worker, AFloodedLogKeepsItsStartAndItsEnd) {
  Reply reply = ask("(echo first; yes | head -c 5000000; echo last) >&2");
  EXPECT_LT(reply.log.size(), 70000U);
  EXPECT_THAT(reply.log, testing::StartsWith("first\n"));
  EXPECT_THAT(reply.log, testing::EndsWith("last\n"));
}

TEST(Worker, WhatIsNotProtocolIsAnErrorThatQuotesIt) {
  EXPECT_THAT(errorOf([] { ask("echo Loading...; sleep 60"); }),
              HasSubstr("the script wrote \"Loading...\" to stdout"));
  EXPECT_THAT(errorOf([] { ask("printf 'no newline'; sleep 60"); }),
              HasSubstr("no newline"));
  EXPECT_THAT(errorOf([] { ask("echo '{\"a\": 1}'"); }),
              HasSubstr("with a type"));
  EXPECT_THAT(
      errorOf([] { ask(R"(echo '{"type": "error", "message": "no disk"}')"); }),
      HasSubstr("no disk"));
}

TEST(Worker, AFailedStartIsAnErrorWithTheLog) {
  EXPECT_THAT(
      errorOf([] { script("echo no module >&2; exit 7").greet({}); }),
      testing::AllOf(HasSubstr("exit status 7"), HasSubstr("no module")));
  EXPECT_THAT(errorOf([] {
                script(R"(echo '{"type": "hello", "protocol": 9}')").greet({});
              }),
              HasSubstr("does not speak protocol 1"));
  EXPECT_THAT(errorOf([] { Worker("it", {{"/no/such/program"}}); }),
              HasSubstr("cannot start /no/such/program"));
}

TEST(Worker, ADeathIsNoticedThoughAChildHoldsItsPipes) {
  EXPECT_EQ(ask("sleep 60 & exit 4").cause, "exit status 4");
}

/// A shell that answers with its id, and then waits.
const std::string tells =
    R"(sh -c 'echo "{\"type\": \"$$\", \"scratch\": \"$TMPDIR\"}"; exec sleep 100')";

/// The parameter is a script that starts `tells`.
class ForkingWorker : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(, ForkingWorker,
                         testing::Values(tells + " & wait",
                                         "(setsid " + tells + " &); sleep 100"),
                         [](const auto &run) {
                           return run.index == 0 ? "Child" : "Daemon";
                         });

TEST(Worker, DiscardingItEndsAChildWithANewSessionAndNoEnvironment) {
  Reply reply = ask("env -i setsid " + tells + " & wait");
  EXPECT_TRUE(eventually([&] { return hasEnded(reply.type()); }));
}

TEST(Worker, DiscardingItEndsADaemonThatIsInsideExec) {
  ScratchDirectory folder;
  std::string again = folder.path() / "again";
  writeFile(again, R"([ "$1" -gt 0 ] && exec sh "$0" $(($1 - 1)); sleep 30)");
  for (int trial = 0; trial < 20; ++trial) {
    Reply reply = ask(R"((setsid sh -c 'echo "{\"type\": \"$$\"}"; exec sh )" +
                      again + " 1000' &); sleep 100");
    ASSERT_TRUE(eventually([&] { return hasEnded(reply.type()); }));
  }
}

TEST_P(ForkingWorker, DiscardingItSparesTheChildrenOfAnother) {
  std::optional<Worker> older(std::in_place, "cat", Command{{"cat"}});
  Worker worker = script(GetParam());
  Reply reply = worker.call({}, {});
  older.reset();
  EXPECT_TRUE(eventually([&] {
    return readFile("/proc/" + reply.type() + "/stat").find("(sleep) S") !=
           std::string::npos;
  }));
}

TEST_P(ForkingWorker, DiscardingItEndsItsChildrenAndRemovesItsFiles) {
  Reply reply = ask(GetParam());
  EXPECT_TRUE(eventually([&] { return hasEnded(reply.type()); }));
  EXPECT_FALSE(std::filesystem::exists(reply.text("scratch")));
}

TEST_P(ForkingWorker, KillingTheSupervisorDoesTheSame) {
  ScratchDirectory notes;
  pid_t supervisor = fork();
  if (supervisor == 0) {
    Worker worker = script(GetParam());
    Reply reply = worker.call({}, {});
    writeFile(notes.path() / "pid", reply.type());
    writeFile(notes.path() / "scratch", reply.text("scratch"));
    raise(SIGKILL);
  }
  waitpid(supervisor, nullptr, 0);
  EXPECT_TRUE(eventually([&] {
    return hasEnded(readFile(notes.path() / "pid")) &&
           !std::filesystem::exists(readFile(notes.path() / "scratch"));
  }));
}

} // namespace
} // namespace tilefuzz::harness
