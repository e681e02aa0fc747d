// Takes a worker through one turn, and replaces it when it dies.

#include "harness/libfuzzer/Scout.h"

#include "harness/libfuzzer/Result.h"
#include "harness/libfuzzer/Rigs.h"
#include "program/Text.h"

#include <fmt/format.h>
#include <llvm/Support/xxhash.h>

namespace json = llvm::json;

namespace tilefuzz::harness {

/// A worker learns the pool's inputs by running them. All at once would stall
/// it after each crash, and many lanes would do little else.
static constexpr double lessonsPerProgram = 0.25;
/// As in any campaign on the emulator, ptxas checks a share of the PTX.
static constexpr double shareAssembled = 0.125;
/// One request covers the oracle, a sanitized compile and the emulator.
static constexpr double deadlinesPerRun = 3;

std::optional<std::string> Scout::takeLesson() {
  for (size_t count = pool.worthyCount(); considered < count;)
    lessons.push_back(considered++);
  while (!lessons.empty()) {
    std::swap(lessons[random.below(lessons.size())], lessons.back());
    std::string input = pool.worthy(lessons.back());
    lessons.pop_back();
    if (!alreadyRun.contains(llvm::xxh3_64bits(input)))
      return input;
  }
  return std::nullopt;
}

void Scout::start() {
  Command seeded = command;
  seeded.arguments.push_back(
      fmt::format("-seed={}", random.between(1, INT32_MAX)));
  worker = std::make_unique<Worker>("the libFuzzer target", seeded);
  worker->greet({});
  lessons.clear();
  considered = 0;
  alreadyRun.clear();
}

/// A mutant can be too much for the oracle, and an old worker too large. But a
/// death here is a bug of ours.
std::string Scout::draw(const std::optional<std::string> &given,
                        double &seconds) {
  while (true) {
    bool isFresh = !worker;
    if (isFresh)
      start();
    Reply reply = worker->call(json::Object{{"type", "draw"}, {"input", given}},
                               Limits());
    seconds += reply.message.getNumber("generate_seconds").value_or(0);
    if (reply.end == Reply::End::Answered)
      return reply.text("input");
    if (isFresh || reply.end == Reply::End::Died)
      worker->fail(fmt::format("made no input ({})", reply.cause), reply);
    worker.reset();
  }
}

Trial Scout::run(const std::string &input, Rig &rig) {
  double deadline = deadlinesPerRun * rig.timeout();
  Reply reply =
      worker->call(json::Object{{"type", "run"}},
                   {deadline, 10 * deadline, rig.options().memoryBytes});
  Trial trial;
  if (reply.end != Reply::End::Answered) {
    trial.fail(failureOf(reply));
    trial.cpu.compile = reply.cpuSeconds;
    worker.reset();
    return trial;
  }
  json::Path::Root root;
  if (!resultFromJSON(reply.message["result"], trial, root))
    worker->fail("sent a bad result: " + llvm::toString(root.getError()),
                 reply);
  if (!trial.coverage.empty())
    alreadyRun.insert(llvm::xxh3_64bits(input));
  return trial;
}

Draw Scout::next(std::span<Rig> rigs, ProgramSource::Avoids avoids) {
  reports::CpuSeconds cpu;
  std::optional<std::string> given = pool.takeUnread();
  size_t rig = 0;
  FailingCase tried;
  auto &[program, trial] = tried;

  if (!given && worker && random.chance(lessonsPerProgram))
    if (std::optional<std::string> lesson = takeLesson()) {
      program = program::parse(*lesson);
      trial = run(draw(lesson, cpu.generate), rigs[0]);
      pool.offer(*lesson, trial.coverage);
    }
  if (!isFinding(trial.verdict)) {
    cpu += trial.cpu;
    std::string input;
    do {
      input = draw(given, cpu.generate);
      program = program::parse(input);
    } while (!given && avoids(program, random.next()));
    trial = run(input, rigs[0]);
  }

  if (isFinding(trial.verdict)) {
    rig = attribute(rigs, tried);
  } else if (trial.passed() && random.chance(shareAssembled)) {
    rig = ownRig(rigs, program);
    Trial assembled = rigs[rig].run(program, {.assemble = true});
    assembled.coverage = std::move(trial.coverage);
    cpu += std::exchange(trial, std::move(assembled)).cpu;
  }
  trial.cpu += cpu;
  return {.program = std::move(program), .trial = std::move(trial), .rig = rig};
}

} // namespace tilefuzz::harness
