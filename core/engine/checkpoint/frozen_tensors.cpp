#include "core/engine/checkpoint/frozen_tensors.h"

#include "core/data/formats/checkpoint_format.h"
#include "core/engine/collectives/object_collectives.h"
#include "core/engine/common/tensor_helpers.h"
#include "core/engine/serialization/tensor_file.h"

#include <set>
#include <sstream>

namespace paceline {
namespace {

/// Removes the entries that `other` lacks, or has with another checksum.
void keepCommonChecksums(Checksums& checksums, const Checksums& other) {
    std::erase_if(checksums, [&](const auto& entry) {
        const auto found = other.find(entry.first);
        return found == other.end() || found->second != entry.second;
    });
}

NamedTensors readFrozenFile(const TensorMetadata& metadata, const std::filesystem::path& path,
                            const std::string& neededName) {
    const std::optional<std::string> name = frozenFileNamedIn(metadata);
    if (!name) {
        throw Failure(message("frozen_differs", "The frozen weight %1 is not the one that %2 was trained with, and "
                                                "that file doesn't store it. Put the pretrained model back as it was.")
                          .arg(neededName)
                          .arg(path.filename().string()));
    }
    const std::filesystem::path frozenPath = path.parent_path() / *name;
    try {
        return underPrefix(std::string(modelPrefix), readTensorFile(frozenPath).tensors);
    } catch (const Failure&) {
        throw frozenFileMissing(frozenPath);
    }
}

} // namespace

Checksums checksumsOfFrozen(const Workload& workload, const TrackedParameters& tracked, size_t minBytes) {
    // The state dict has a tied parameter under several names, so its entries are recognised by their memory.
    std::set<const void*> addresses;
    for (size_t index = 0; index < tracked.all().size(); ++index) {
        const Tensor& tensor = tracked.all()[index].tensor;
        if (!tracked.contains(index) && tensor.numel() > 0 && tensor.nbytes() >= minBytes) {
            addresses.insert(tensor.const_data_ptr());
        }
    }
    if (addresses.empty()) {
        return {};
    }
    NamedTensors frozen = workload.state();
    const NamedTensors buffers = workload.buffers();
    std::erase_if(frozen, [&](const auto& entry) {
        const auto& [name, tensor] = entry;
        return !addresses.contains(tensor.const_data_ptr()) || buffers.contains(name) || name.find('\n') < name.size();
    });
    return workload.checksumsOf(frozen);
}

NamedTensors stateWithoutCommonFrozen(const Workload& workload, const TrackedParameters& tracked, const Group& group) {
    Checksums common = checksumsOfFrozen(workload, tracked);
    for (const std::string& lines : allGatherBytes(checksumLines(common), group)) {
        keepCommonChecksums(common, parseChecksumLines(lines));
    }
    NamedTensors state = workload.state();
    std::erase_if(state, [&](const auto& entry) { return common.contains(entry.first); });
    return state;
}

std::string checksumLines(const Checksums& checksums) {
    std::string lines;
    for (const auto& [name, checksum] : checksums) {
        lines += c10::str(checksum, " ", name, "\n");
    }
    return lines;
}

Checksums parseChecksumLines(const std::string& lines) {
    Checksums checksums;
    std::istringstream text(lines);
    std::string checksum;
    std::string name;
    while (std::getline(text, checksum, ' ') && std::getline(text, name)) {
        checksums[name] = checksum;
    }
    return checksums;
}

void addFrozenTensors(NamedTensors& weights, const std::string& prefix, const TensorMetadata& metadata,
                      const std::filesystem::path& path, const Workload& workload) {
    if (!metadata.contains(frozenTensorsKey)) {
        return;
    }
    const Checksums leftOut = parseChecksumLines(metadata.at(frozenTensorsKey));
    const NamedTensors wholeState = workload.wholeState();
    NamedTensors held = workload.state();
    std::erase_if(held, [&](const auto& entry) { return !leftOut.contains(entry.first); });
    const Checksums ownChecksums = workload.checksumsOf(held);

    NamedTensors stored;
    for (const auto& [name, checksum] : leftOut) {
        // Of a tensor that another pipeline stage holds, only the shape and the type are needed.
        const bool isOwnRight = held.contains(name) ? ownChecksums.at(name) == checksum : wholeState.contains(name);
        if (isOwnRight) {
            weights.try_emplace(prefix + name, wholeState.at(name));
            continue;
        }
        if (stored.empty()) {
            stored = readFrozenFile(metadata, path, name);
        }
        weights.try_emplace(prefix + name, stored.at(name));
    }
}

void FrozenBaseline::takeOnce(const Workload& workload, const TrackedParameters& tracked, FrozenWeights mode) {
    constexpr size_t minStoredBytes = 64 << 10;
    if (!checksums) {
        checksums = checksumsOfFrozen(workload, tracked, mode == FrozenWeights::Store ? minStoredBytes : 0);
    }
}

void FrozenBaseline::keepOnly(const Checksums& inFile) {
    if (checksums) {
        keepCommonChecksums(*checksums, inFile);
    }
}

Checksums FrozenBaseline::unchanged(const Workload& workload, const TrackedParameters& tracked) const {
    if (!checksums || checksums->empty()) {
        return {};
    }
    Checksums present = checksumsOfFrozen(workload, tracked);
    keepCommonChecksums(present, *checksums);
    return present;
}

} // namespace paceline
