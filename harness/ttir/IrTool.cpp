// Sends raw IR to the Triton adapter, and reads its answers.

#include "harness/ttir/IrTool.h"

#include "harness/run/AdapterTarget.h"
#include "harness/targets/triton/Printers.h"
#include "harness/targets/triton/TritonTarget.h"
#include "harness/ttir/Dump.h"
#include "harness/ttir/ir/Edits.h"
#include "harness/ttir/ir/Generic.h"
#include "program/TextFile.h"

#include <fmt/format.h>
#include <llvm/Support/Regex.h>

namespace json = llvm::json;

namespace tilefuzz::harness::ttir {

using llvm::StringRef;

bool isGpuIr(const ir::Module &module) {
  return llvm::any_of(module.root.attributes, [](const auto &entry) {
    return StringRef(entry.first).contains(".num-warps");
  });
}

bool isCounted(const ir::Op &op) {
  return !endsBlock(op) &&
         !llvm::is_contained({"builtin.module", "tt.func", "arith.constant",
                              "tt.make_range", "tt.splat", "tt.expand_dims",
                              "tt.broadcast", "tt.addptr"},
                             op.name);
}

int countOps(const ir::Module &module) {
  int count = 0;
  walk(module.root, [&](const ir::Op &op) { count += isCounted(op); });
  return count;
}

IrTool::IrTool(TargetChoice chosen) : choice(std::move(chosen)) {
  StringRef kind = StringRef(choice.spec).split(':').first;
  if (kind != "triton" && kind != "triton-ir")
    throw InputError(fmt::format(
        "only Triton reads Triton IR; use --target triton[:PYTHON], not '{}'",
        choice.spec));
  release = start().text("release");
}

IrTool::IrTool(const IrTool &other)
    : choice(other.choice), release(other.release) {}

Reply IrTool::start() {
  worker = std::make_unique<Worker>(
      fmt::format("the adapter for '{}'", choice.spec),
      triton::adapterCommand(triton::Route::Ir,
                             StringRef(choice.spec).split(':').second.str()));
  return worker->greet(helloFor(choice));
}

Reply IrTool::call(json::Object request) {
  if (!worker)
    start();
  // Whatever is thrown leaves no worker behind.
  std::unique_ptr<Worker> busy = std::move(worker);
  Reply reply = busy->call(std::move(request), Limits());
  if (reply.end == Reply::End::Answered)
    worker = std::move(busy);
  return reply;
}

static json::Object parseRequest(const std::string &text, bool isGeneric) {
  return json::Object{
      {"type", "parse"}, {"source", validText(text)}, {"generic", isGeneric}};
}

/// MLIR's first error, at its place in the user's file.
static std::string describeRefusal(const Reply &reply, const std::string &file,
                                   const std::string &release) {
  static const llvm::Regex placed(R"(:([0-9]+):([0-9]+)\)?: error: (.*)$)",
                                  llvm::Regex::Newline);
  llvm::SmallVector<StringRef> match;
  std::string place = file;
  std::string cause = reply.end == Reply::End::Answered
                          ? reply.text("message")
                          : failureOf(reply).message;
  if (placed.match(reply.log, &match)) {
    place = fmt::format("{}:{}:{}", file, match[1].str(), match[2].str());
    cause = match[3];
  }
  return fmt::format("{}: Triton {} cannot read it: {}\nIf another release "
                     "wrote it, name that with --target triton:PYTHON",
                     place, release, cause);
}

ir::Module IrTool::read(std::string_view text, const std::string &file) {
  const Dump dump(text);
  Reply reply = call(parseRequest(dump.ir(file), true));
  if (reply.type() != "module")
    throw InputError(describeRefusal(reply, file, release));
  std::map<ir::ValueId, program::Location> places;
  ir::Module module = ir::parseGeneric(reply.text("text"), places);
  module.file = file;
  module.root.attributes.erase("generic");
  if (!module.entry())
    throw InputError(
        fmt::format("{}: it has no kernel, which is a public 'tt.func'", file));
  for (const auto &[argument, place] : places)
    module.values[argument].name = dump.argumentName(place);
  walk(module.root, [&](ir::Op &op) {
    op.location.origin = dump.originOf(op.location);
    for (ir::ValueId result : op.results)
      module.values[result].name = dump.resultName(op.location);
  });
  return module;
}

std::optional<std::string> IrTool::print(const ir::Module &module) {
  Reply reply = call(parseRequest(printGeneric(module), false));
  if (reply.type() != "module")
    return std::nullopt;
  return Dump(reply.text("text")).tidy();
}

bool IrTool::accepts(const std::string &text) {
  return call(parseRequest(text, false)).type() == "module";
}

std::optional<program::Program> IrTool::caseOf(const ir::Module &module,
                                               const program::Launch &launch) {
  std::optional<std::string> text = print(module);
  if (!text)
    return std::nullopt;
  return program::Program{.launch = launch,
                          .source = {{isGpuIr(module) ? "ttgir" : "ttir", *text,
                                      countOps(module)}}};
}

std::optional<std::string> IrTool::frontEnd(const program::Program &program) {
  json::Object request =
      triton::requestFor(program, "python", triton::printPython(program, {}));
  request["type"] = "check";
  request["only_front_end"] = true;
  Reply reply = call(std::move(request));
  return reply.type() == "module" ? std::optional(reply.text("text"))
                                  : std::nullopt;
}

} // namespace tilefuzz::harness::ttir
