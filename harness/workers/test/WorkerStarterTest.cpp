// Forked workers are fresh, and contained as any other is.

#include "harness/workers/WorkerStarter.h"

#include "harness/workers/test/Waiting.h"

#include <gmock/gmock.h>

#include <csignal>
#include <sys/wait.h>
#include <unistd.h>

namespace tilefuzz::harness {
namespace {

using testing::HasSubstr;

/// `launch` is shell that runs "$@".
WorkerStarter starterOf(const std::string &launch = R"(exec "$@")") {
  return {"the adapter",
          {{"/bin/sh", "-c", launch, "sh", TILEFUZZ_TEST_PYTHON, "-B",
            "harness/workers/test/forking_adapter.py"},
           {{"PYTHONPATH", "harness/workers/adapter"}}},
          {}};
}

Reply ask(Worker &worker, const char *type, const Limits &limits = {}) {
  return worker.call(llvm::json::Object{{"type", type}}, limits);
}

std::string numberIn(const Reply &reply, llvm::StringRef field) {
  return std::to_string(reply.message.getInteger(field).value());
}

bool isFork(const Reply &state) {
  return numberIn(state, "pid") != numberIn(state, "first_pid");
}

class Forks : public testing::Test {
protected:
  WorkerStarter starter = starterOf();

  void SetUp() override {
    WorkerStarter::Started first = starter.start();
    if (first.hello.message.getBoolean("forks") != true)
      GTEST_SKIP() << "this kernel does not let a worker fork";
    ASSERT_FALSE(isFork(ask(*first.worker, "tell")));
  }
};

TEST_F(Forks, EachHasServedNothingAndHasItsOwnFolderGroupAndLog) {
  std::unique_ptr<Worker> one = starter.start().worker;
  Reply first = ask(*one, "greet");
  std::unique_ptr<Worker> other = starter.start().worker;
  Reply second = ask(*other, "tell");
  ASSERT_TRUE(isFork(first) && isFork(second));
  EXPECT_EQ(numberIn(first, "first_pid"), numberIn(second, "first_pid"));
  EXPECT_EQ(numberIn(second, "requests"), "1");
  EXPECT_NE(first.text("scratch"), second.text("scratch"));
  pid_t pid = std::stoi(numberIn(second, "pid"));
  EXPECT_EQ(getpgid(pid), pid);
  EXPECT_EQ(second.log, "asked to tell\n");
}

TEST_F(Forks, OnesDeathAndOverrunAreItsOwnAndItsTimeIsCounted) {
  std::unique_ptr<Worker> bystander = starter.start().worker;
  Reply death = ask(*starter.start().worker, "abort");
  EXPECT_EQ(death.cause, "SIGABRT");
  EXPECT_THAT(death.log, HasSubstr("asked to abort"));

  double before = waitedSeconds();
  EXPECT_EQ(ask(*starter.start().worker, "spin", {.cpuSeconds = 0.2}).end,
            Reply::End::OverTime);
  EXPECT_GE(waitedSeconds() - before, 0.19);
  EXPECT_TRUE(isFork(ask(*bystander, "tell")));
}

TEST_F(Forks, ADaemonEndsWithTheForkThatMadeIt) {
  Reply state = ask(*starter.start().worker, "daemonize");
  ASSERT_TRUE(isFork(state));
  EXPECT_TRUE(eventually([&] { return hasEnded(numberIn(state, "daemon")); }));
  EXPECT_FALSE(std::filesystem::exists(state.text("scratch")));
  EXPECT_FALSE(hasEnded(numberIn(state, "first_pid")));
}

TEST_F(Forks, TheyOutliveTheirParentWhichIsThenReplaced) {
  std::unique_ptr<Worker> orphan = starter.start().worker;
  std::string parent = numberIn(ask(*orphan, "tell"), "first_pid");
  kill(std::stoi(parent), SIGKILL);
  EXPECT_EQ(ask(*starter.start().worker, "tell").type(), "state");
  EXPECT_TRUE(isFork(ask(*starter.start().worker, "tell")));
  EXPECT_EQ(ask(*orphan, "tell").type(), "state");
}

TEST_F(Forks, KillingTheSupervisorLeavesNeitherThemNorTheirParent) {
  ScratchDirectory notes;
  pid_t supervisor = fork();
  if (supervisor == 0) {
    std::unique_ptr<Worker> worker = starter.start().worker;
    Reply state = ask(*worker, "daemonize");
    for (const char *field : {"pid", "first_pid", "daemon"})
      writeFile(notes.path() / field, numberIn(state, field));
    writeFile(notes.path() / "scratch", state.text("scratch"));
    raise(SIGKILL);
  }
  waitpid(supervisor, nullptr, 0);
  auto note = [&](const char *name) { return readFile(notes.path() / name); };
  ASSERT_NE(note("pid"), note("first_pid"));
  EXPECT_TRUE(eventually([&] {
    return hasEnded(note("pid")) && hasEnded(note("first_pid")) &&
           hasEnded(note("daemon")) &&
           !std::filesystem::exists(note("scratch"));
  }));
}

TEST(WorkerStarter, BeneathAWrapperThatStaysEachWorkerIsStartedAfresh) {
  WorkerStarter starter = starterOf(R"("$@"; exit)");
  for (int count = 0; count < 3; ++count)
    EXPECT_FALSE(isFork(ask(*starter.start().worker, "tell")));
}

} // namespace
} // namespace tilefuzz::harness
