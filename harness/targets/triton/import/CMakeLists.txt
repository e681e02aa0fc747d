tilefuzz_library(import
  SOURCES Dump.cpp Emitter.cpp Idioms.cpp Import.cpp Inputs.cpp IrTool.cpp
          Paste.cpp PrettyMark.cpp Signs.cpp
          TranslateArithmetic.cpp TranslateCasts.cpp
          TranslateMemory.cpp TranslateRegions.cpp TranslateShapes.cpp
          Translator.cpp ir/Flatten.cpp ir/Module.cpp ir/ParseGeneric.cpp
          ir/PrintGeneric.cpp ir/Sweep.cpp reduce/Details.cpp reduce/Reduce.cpp
          reduce/Sites.cpp reduce/Structure.cpp reduce/Values.cpp
  LINK tilefuzz-triton)

set(import_tests test/DumpTest.cpp test/ImportTest.cpp test/PasteTest.cpp
                 test/ReduceTest.cpp)
tilefuzz_test(import
  SOURCES ${import_tests}
  LINK tilefuzz-import)
set_property(SOURCE ${import_tests} APPEND PROPERTY
             COMPILE_DEFINITIONS TILEFUZZ_TEST_PYTHON="${TILEFUZZ_TEST_PYTHON}")
