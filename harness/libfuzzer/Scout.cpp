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
  for (size_t count = guide.pool.worthyCount(); considered < count;)
    lessons.push_back(considered++);
  while (!lessons.empty()) {
    std::swap(lessons[random.below(lessons.size())], lessons.back());
    std::string input = guide.pool.worthy(lessons.back());
    lessons.pop_back();
    if (!alreadyRun.contains(llvm::xxh3_64bits(input)))
      return input;
  }
  return std::nullopt;
}

void Scout::start() {
  Command command = guide.command;
  command.arguments.push_back(
      fmt::format("-seed={}", random.between(1, INT32_MAX)));
  worker = std::make_unique<Worker>("the libFuzzer target", command);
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
  FuzzResult result;
  if (reply.end != Reply::End::Answered) {
    result.trial.fail(failureOf(reply));
    result.trial.cpu.compile = reply.cpuSeconds;
    worker.reset();
    return std::move(result.trial);
  }
  json::Path::Root root;
  if (!fromJSON(reply.message["result"], result, root))
    worker->fail("sent a bad result: " + llvm::toString(root.getError()),
                 reply);
  if (!result.features.empty())
    alreadyRun.insert(llvm::xxh3_64bits(input));
  guide.pool.offer(input, result.features);
  return std::move(result.trial);
}

Scout::Step Scout::next(
    std::span<Rig> rigs,
    llvm::function_ref<bool(const program::Program &, uint64_t)> avoid) {
  reports::CpuSeconds cpu;
  std::optional<std::string> given = guide.pool.takeUnread();
  Step step;
  auto &[program, trial] = step.tried;

  if (!given && worker && random.chance(lessonsPerProgram))
    if (std::optional<std::string> lesson = takeLesson()) {
      program = program::parse(*lesson);
      trial = run(draw(lesson, cpu.generate), rigs[0]);
    }
  if (!isFinding(trial.verdict)) {
    cpu += trial.cpu;
    std::string input;
    do {
      input = draw(given, cpu.generate);
      program = program::parse(input);
    } while (!given && avoid(program, random.next()));
    trial = run(input, rigs[0]);
  }

  if (isFinding(trial.verdict)) {
    step.rig = attribute(rigs, step.tried);
  } else if (trial.passed() && random.chance(shareAssembled)) {
    step.rig = ownRig(rigs, program);
    Trial assembled = rigs[step.rig].run(program, {.assemble = true});
    cpu += std::exchange(trial, std::move(assembled)).cpu;
  }
  trial.cpu += cpu;
  return step;
}

} // namespace tilefuzz::harness
