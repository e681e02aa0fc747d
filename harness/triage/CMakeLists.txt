add_subdirectory(minimizer)

tilefuzz_library(triage
  SOURCES Audits.cpp Backlog.cpp Blame.cpp Catalogue.cpp Cause.cpp Changes.cpp
          Diagnosis.cpp Dossier.cpp FindingFolder.cpp FixCheck.cpp Needs.cpp Recognition.cpp
          Reduction.cpp Replay.cpp Retry.cpp Rig.cpp SavedArtifact.cpp
          Signature.cpp StoredJson.cpp Symptom.cpp TestCommand.cpp Traits.cpp Triage.cpp
          Trial.cpp Trigger.cpp WrongTile.cpp
          Hang.cpp SecondOpinion.cpp
  LINK tilefuzz-minimizer tilefuzz-target-registry tilefuzz-devices
       tilefuzz-reports)

tilefuzz_test(triage
  SOURCES test/BlameTest.cpp test/CauseTest.cpp test/ChangesTest.cpp test/DiagnosisTest.cpp
          test/OwnRunTest.cpp test/SignatureTest.cpp test/TrialTest.cpp test/TriggerTest.cpp
          test/WrongTileTest.cpp test/RigTest.cpp
  LINK tilefuzz-triage tilefuzz-generator
  NEEDS tilefuzz-builtin tilefuzz-device mock-driver)
