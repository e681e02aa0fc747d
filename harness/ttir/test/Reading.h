// Reads and imports IR with the Triton of the tests.

#pragma once

#include "harness/ttir/Import.h"
#include "harness/ttir/Inputs.h"
#include "harness/ttir/IrTool.h"
#include "oracle/Oracle.h"
#include "program/Analysis.h"
#include "program/Text.h"

#include <gmock/gmock.h>

namespace tilefuzz::harness::ttir {

class Reading : public testing::Test {
protected:
  IrTool tool{{"triton:" TILEFUZZ_TEST_PYTHON}};

  static std::string dump(const std::string &name) {
    return readFile("harness/ttir/test/dumps/" + name);
  }

  /// Its body starts on line 2.
  static std::string kernel(const std::string &arguments,
                            const std::string &body) {
    return "tt.func public @k(" + arguments + ") {" + body + "\ntt.return\n}\n";
  }

  /// With made-up inputs, and as a file would give it back.
  program::Program import(const std::string &text,
                          const std::vector<std::string> &scalars = {},
                          const ImportOptions &options = {}) {
    ir::Module module = tool.read(text, "k.ttir");
    program::Program imported = importKernel(module, options).program;
    MadeInputs made = makeInputs(imported, module, scalars);
    EXPECT_EQ(made.undefined.value_or(program::Diagnostic()).message, "");
    return program::parse(print(imported));
  }

  /// What the last parameter holds after the launch.
  static std::vector<double> output(const program::Program &imported) {
    oracle::Prediction prediction(imported, 0, oracle::Contract::weakest());
    EXPECT_FALSE(prediction.undefined());
    const program::Parameter &last = imported.parameters.back();
    program::DType dtype = imported.typeOf(last.value).dtype;
    const program::Bytes bytes = prediction.representative().back();
    std::vector<double> numbers;
    for (int64_t index = 0; index < last.elements; ++index) {
      program::Bits bits = program::readElement(bytes, dtype, index);
      numbers.push_back(isFloat(dtype)
                            ? program::decodeFloat(dtype, bits)
                            : double(program::decodeInteger(dtype, bits)));
    }
    return numbers;
  }
};

} // namespace tilefuzz::harness::ttir
