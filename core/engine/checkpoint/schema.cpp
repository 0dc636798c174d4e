#include "core/engine/checkpoint/schema.h"

#include "core/base/file.h"
#include "core/engine/collectives/object_collectives.h"
#include "core/engine/common/python_library.h"
#include "core/engine/serialization/tensor_file.h"
#include "core/recording/step_log.h"

#include <sstream>

namespace paceline {
namespace {

/// Maps each tensor's name to the rest of its line, which is its shape and type after a space.
std::map<std::string, std::string> parseSchema(const std::string& schema) {
    std::map<std::string, std::string> shapesByName;
    std::istringstream text(schema);
    std::string line;
    while (std::getline(text, line)) {
        const size_t nameEnd = std::min(line.rfind(" ["), line.size());
        shapesByName[line.substr(0, nameEnd)] = line.substr(nameEnd);
    }
    return shapesByName;
}

/// A hash doesn't say which tensors differ. So each host caches the schemas that it has seen, under their hashes.
std::filesystem::path cachedSchemaPath(const RankSpec& spec, const std::string& hash) {
    return spec.cache / (hash + ".schema");
}

/// Caches the schema, and throws a Failure if the settings ask for another one.
void checkExpectedHash(const std::string& schema, const RankSpec& spec) {
    const std::string hash = sha256Hex({schema});
    const std::filesystem::path foundPath = cachedSchemaPath(spec, hash);
    std::filesystem::create_directories(spec.cache);
    if (!std::filesystem::exists(foundPath)) {
        writeAtomically(foundPath, schema);
    }
    if (spec.schemaHash == "auto" || spec.schemaHash == hash) {
        return;
    }
    const std::filesystem::path expectedPath = cachedSchemaPath(spec, spec.schemaHash);
    if (std::filesystem::exists(expectedPath)) {
        const std::string expected(MappedFile(expectedPath).bytes());
        throw Failure(message("schema_mismatch", "The model's schema hash is %1, not the one in "
                                                 "workload.model_schema_hash. These tensors differ (found -> "
                                                 "expected): %2. Restore the model, or change the hash.")
                          .arg(hash)
                          .arg(schemaDifference(schema, expected)));
    }
    throw Failure(message("schema_mismatch",
                          "The model's schema hash is %1, not the one in workload.model_schema_hash. "
                          "No model with that one has run on this host, to compare with. This "
                          "model's tensors are listed in %2. Restore the model, or change the hash.")
                      .arg(hash)
                      .arg(foundPath.string()));
}

} // namespace

std::string schemaText(const NamedTensors& state) {
    std::string lines;
    for (const auto& [name, tensor] : state) {
        lines += name + " [" + c10::Join(",", tensor.sizes()) + "] " + dtypeName(tensor.scalar_type()) + "\n";
    }
    return lines;
}

std::string schemaHash(const NamedTensors& state) {
    return sha256Hex({schemaText(state)});
}

std::string dataSummary(const Workload& workload) {
    std::string summary = c10::str(workload.size(Split::Train), " ", workload.size(Split::Validation));
    for (const auto& [key, fact] : workload.dataFacts()) {
        summary += fact;
    }
    return summary;
}

std::string schemaDifference(const std::string& found, const std::string& expected) {
    constexpr size_t maxNamedTensors = 8;
    constexpr const char* absent = " absent";
    std::map<std::string, std::string> foundShapes = parseSchema(found);
    const std::map<std::string, std::string> expectedShapes = parseSchema(expected);
    for (const auto& [name, shape] : expectedShapes) {
        foundShapes.try_emplace(name, absent);
    }

    std::vector<std::string> differences;
    for (const auto& [name, foundShape] : foundShapes) {
        const std::string expectedShape = expectedShapes.contains(name) ? expectedShapes.at(name) : absent;
        if (foundShape != expectedShape) {
            differences.push_back(c10::str(name, foundShape, " ->", expectedShape));
        }
    }
    if (differences.size() > maxNamedTensors) {
        const size_t unnamed = differences.size() - maxNamedTensors;
        differences.resize(maxNamedTensors);
        differences.push_back(c10::str("+", unnamed));
    }
    return c10::Join("; ", differences);
}

void checkSchema(const NamedTensors& state, const RankSpec& spec, const Group& controlGroup) {
    const std::vector<std::string> schemas = allGatherBytes(schemaText(state), controlGroup);
    for (size_t groupRank = 1; groupRank < schemas.size(); ++groupRank) {
        if (schemas[groupRank] != schemas.front()) {
            throw RankFailure(static_cast<int>(groupRank),
                              message("schema_differs", "This rank's model differs from rank 0's: %1. Build the same "
                                                        "model on every rank.")
                                  .arg(schemaDifference(schemas[groupRank], schemas.front())));
        }
    }
    checkExpectedHash(schemas.front(), spec);
}

NamedTensors matchWeights(NamedTensors weights, const NamedTensors& state, const std::filesystem::path& file) {
    // The file may have another precision than the model. But integers don't stand in for floats, nor the reverse.
    std::map<const void*, Tensor> weightsByModelAddress;
    for (auto& [name, weight] : weights) {
        const auto found = state.find(name);
        if (found == state.end()) {
            continue;
        }
        const Tensor& modelTensor = found->second;
        if (weight.is_floating_point() == modelTensor.is_floating_point()) {
            weight = weight.to(modelTensor.scalar_type());
        }
        weightsByModelAddress[modelTensor.const_data_ptr()] = weight;
    }

    // Tied tensors share their memory, so a name that the file lacks gets the weight that has the same address.
    for (const auto& [name, modelTensor] : state) {
        const auto tied = weightsByModelAddress.find(modelTensor.const_data_ptr());
        if (tied != weightsByModelAddress.end() && tied->second.sizes() == modelTensor.sizes()) {
            weights.try_emplace(name, tied->second);
        }
    }

    const std::string difference = schemaDifference(schemaText(weights), schemaText(state));
    if (!difference.empty()) {
        throw Failure(message("schema_mismatch", "%1 holds another model. These tensors differ (file -> model): %2. "
                                                 "Correct training.init_from, or the model.")
                          .arg(file.string())
                          .arg(difference));
    }
    return weights;
}

} // namespace paceline
