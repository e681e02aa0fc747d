// Sends raw IR to the Triton adapter, and reads its answers.

#include "harness/targets/triton/import/IrTool.h"

#include "harness/targets/triton/Printers.h"
#include "harness/targets/triton/Refusals.h"
#include "harness/targets/triton/Signature.h"
#include "harness/targets/triton/TritonTarget.h"
#include "harness/targets/triton/import/Dump.h"
#include "harness/targets/triton/import/ir/Generic.h"
#include "program/ArtifactJson.h"
#include "program/Error.h"

#include <fmt/format.h>
#include <llvm/Support/Regex.h>

namespace json = llvm::json;

namespace tilefuzz::harness::triton {

using llvm::StringRef;

Stage stageOf(const ir::Module &module) {
  bool hasWarps = llvm::any_of(module.root.attributes, [](const auto &entry) {
    return StringRef(entry.first).contains(".num-warps");
  });
  return hasWarps ? Stage::Ttgir : Stage::Ttir;
}

IrTool::IrTool(TargetChoice chosen) : choice(std::move(chosen)) {
  StringRef kind = StringRef(choice.spec).split(':').first;
  if (kind != "triton" && kind != "triton-ir")
    throw InputError(fmt::format(
        "only Triton reads Triton IR; use --target triton[:PYTHON], not '{}'",
        choice.spec));
  Reply hello = start();
  stated.name = "triton";
  stated.release = hello.text("release");
  json::Path::Root root;
  fromJSON(hello.message["identity"], stated.identity, root);
}

IrTool::IrTool(const IrTool &other)
    : choice(other.choice), stated(other.stated) {}

Reply IrTool::start() {
  worker = std::make_unique<Worker>(
      fmt::format("the adapter for '{}'", choice.spec),
      adapterCommand(Route::Ir,
                     StringRef(choice.spec).split(':').second.str()));
  return worker->greet(json::Object{{"arch", program::archName(choice.arch)}});
}

Reply IrTool::call(json::Object request, const CompileOptions &options) {
  if (!worker)
    start();
  double timeout = options.timeout > 0 ? options.timeout : stated.timeout;
  // Whatever is thrown leaves no worker behind.
  std::unique_ptr<Worker> busy = std::move(worker);
  Reply reply = busy->call(std::move(request),
                           {timeout, 10 * timeout, options.memoryBytes});
  if (reply.end == Reply::End::Answered)
    worker = std::move(busy);
  return reply;
}

static json::Object parseRequest(const std::string &text, bool isGeneric) {
  return json::Object{
      {"type", "parse"},
      {"source", json::isUTF8(text) ? text : json::fixUTF8(text)},
      {"generic", isGeneric}};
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
    throw InputError(describeRefusal(reply, file, stated.release));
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

static json::Object checkRequest(const char *language, const std::string &text,
                                 const program::Launch &launch,
                                 const CompileOptions &options) {
  return json::Object{
      {"type", "check"},
      {"language", language},
      {"source", json::isUTF8(text) ? text : json::fixUTF8(text)},
      {"parameters", json::Array()},
      {"grid", json::Array(launch.grid)},
      {"warps", launch.warps},
      {"stages", launch.stages},
      {"ctas", launch.ctas},
      {"assemble", options.assemble},
      {"optimize_ptx", options.optimizePtx},
      {"emit", json::Array()},
      {"skip", json::Array(options.skip)}};
}

std::optional<std::string> IrTool::frontEnd(const program::Program &program) {
  json::Object request =
      checkRequest("python", printPython(program, {}), program.launch, {});
  request["parameters"] = signatureOf(program);
  request["only_front_end"] = true;
  Reply reply = call(std::move(request));
  return reply.type() == "module" ? std::optional(reply.text("text"))
                                  : std::nullopt;
}

std::optional<std::vector<std::string>> IrTool::skippablePasses() {
  Reply reply =
      call(checkRequest("ttir", "module { tt.func public @k() { tt.return } }",
                        {.stages = 3}, {.assemble = false}));
  refresh();
  std::vector<std::map<std::string, std::string>> passes;
  json::Path::Root root;
  if (!fromJSON(reply.message["optional_passes"], passes, root))
    return std::nullopt;
  std::vector<std::string> names;
  names.reserve(passes.size());
  for (auto &pass : passes)
    names.push_back(pass["pass"]);
  return names;
}

std::optional<Failure> IrTool::compile(const std::string &text, Stage stage,
                                       const program::Launch &launch,
                                       const CompileOptions &options) {
  Reply reply = call(checkRequest(stage == Stage::Ttir ? "ttir" : "ttgir", text,
                                  launch, options),
                     options);
  if (reply.type() == "compiled")
    return std::nullopt;
  Failure failure{program::verdictNamed(reply.text("verdict"))
                      .value_or(program::Verdict::CompileError),
                  reply.place, reply.text("message"), reply.log};
  if (reply.end == Reply::End::Answered)
    diagnose(failure);
  else
    failure = failureOf(reply);
  addDiagnostic(failure);
  // A compiler that has failed may have left its own state broken.
  if (isFinding(failure.verdict))
    refresh();
  return failure;
}

} // namespace tilefuzz::harness::triton
