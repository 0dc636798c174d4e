#include "core/engine/checkpoint/schema.h"

#include "core/base/file.h"
#include "core/engine/collectives/gather.h"
#include "core/engine/common/python_library.h"
#include "core/engine/serialization/tensor_file.h"
#include "core/recording/step_log.h"

namespace paceline {
namespace {

std::map<std::string, std::string> linesByName(const std::string& schema) {
    std::map<std::string, std::string> lines;
    std::istringstream text(schema);
    for (std::string line; std::getline(text, line);) {
        const size_t end = std::min(line.rfind(" ["), line.size());
        lines[line.substr(0, end)] = line.substr(end);
    }
    return lines;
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

std::string dataText(const Workload& workload) {
    std::string facts = c10::str(workload.size(Split::Train), " ", workload.size(Split::Validation));
    std::ranges::for_each(workload.dataFacts(), [&](const auto& fact) { facts += fact.second; });
    return facts;
}

std::string schemaDifference(const std::string& found, const std::string& expected) {
    constexpr size_t mostNamed = 8;
    std::map<std::string, std::string> own = linesByName(found);
    std::map<std::string, std::string> other = linesByName(expected);
    std::ranges::for_each(other, [&](const auto& line) { own.try_emplace(line.first, " absent"); });
    std::vector<std::string> entries;
    for (const auto& [name, form] : own) {
        if (const std::string& wanted = other.try_emplace(name, " absent").first->second; wanted != form) {
            entries.push_back(c10::str(name, form, " ->", wanted));
        }
    }
    if (const size_t count = entries.size(); count > mostNamed) {
        entries.resize(mostNamed);
        entries.push_back(c10::str("+", count - mostNamed));
    }
    return c10::Join("; ", entries);
}

void checkSchema(const NamedTensors& state, const RankSpec& spec, const Group& control) {
    const std::vector<std::string> all = gatherBytes(schemaText(state), control);
    for (size_t rank = 1; rank < all.size(); ++rank) {
        if (all[rank] != all.front()) {
            throw RankFailure(static_cast<int>(rank),
                              message("schema_differs", "This rank's model differs from rank 0's: %1. Build the same "
                                                        "model on every rank.")
                                  .arg(schemaDifference(all[rank], all.front())));
        }
    }
    // A hash names no tensor, so each host remembers the schemas that it has seen.
    const std::string hash = sha256Hex({all.front()});
    std::filesystem::create_directories(spec.cache);
    if (!std::filesystem::exists(spec.cache / (hash + ".schema"))) {
        writeAtomically(spec.cache / (hash + ".schema"), all.front());
    }
    if (spec.schemaHash == "auto" || spec.schemaHash == hash) {
        return;
    }
    const std::filesystem::path known = spec.cache / (spec.schemaHash + ".schema");
    if (std::filesystem::exists(known)) {
        throw Failure(message("schema_mismatch", "The model's schema hash is %1, not the one in "
                                                 "workload.model_schema_hash. These tensors differ (found -> "
                                                 "expected): %2. Restore the model, or change the hash.")
                          .arg(hash)
                          .arg(schemaDifference(all.front(), std::string(MappedFile(known).bytes()))));
    }
    throw Failure(message("schema_mismatch",
                          "The model's schema hash is %1, not the one in workload.model_schema_hash. "
                          "No model with that one has run on this host, to compare with. This "
                          "model's tensors are listed in %2. Restore the model, or change the hash.")
                      .arg(hash)
                      .arg((spec.cache / (hash + ".schema")).string()));
}

NamedTensors weightsFor(const NamedTensors& state, const std::filesystem::path& file) {
    NamedTensors given = readWeights(file);
    std::map<const void*, Tensor> covered;
    for (auto& [name, tensor] : given) {
        if (const auto own = state.find(name); own != state.end()) {
            const bool alike = tensor.is_floating_point() == own->second.is_floating_point();
            tensor = alike ? tensor.to(own->second.scalar_type()) : tensor;
            covered[own->second.const_data_ptr()] = tensor;
        }
    }
    for (const auto& [name, tensor] : state) {
        if (const auto tied = covered.find(tensor.const_data_ptr());
            tied != covered.end() && tied->second.sizes() == tensor.sizes()) {
            given.try_emplace(name, tied->second);
        }
    }
    if (const std::string difference = schemaDifference(schemaText(given), schemaText(state)); !difference.empty()) {
        throw Failure(message("schema_mismatch", "%1 holds another model. These tensors differ (file -> model): %2. "
                                                 "Correct training.init_from, or the model.")
                          .arg(file.string())
                          .arg(difference));
    }
    return given;
}

} // namespace paceline
