#include "core/engine/serialization/weights_reader.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/data/formats/checkpoint_format.h"
#include "core/engine/common/python_calls.h"
#include "core/engine/common/tensor_helpers.h"
#include "core/engine/serialization/tensor_file.h"

#include <cstring>
#include <fstream>

namespace paceline {
namespace {

/// False for a file that can't be opened.
bool isSafetensorsFile(const std::filesystem::path& path) {
    std::string start(safetensorsLengthBytes + 1, '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return looksLikeSafetensors(start);
}

NamedTensors readSafetensorsWeights(const std::filesystem::path& path) {
    const Failure damaged(
        message("bad_weights", "%1 is not a whole safetensors file. Correct training.init_from.").arg(path.string()));
    const MappedFile file(path);
    const SafetensorsHeader header = parseSafetensorsHeader(file.bytes(), damaged);
    if (header.neededFileBytes() > std::ssize(file.bytes())) {
        throw Failure(damaged);
    }
    const std::string_view prefix = header.metadata.contains("paceline_checkpoint") ? modelPrefix : "";
    NamedTensors tensors;
    for (const SafetensorsEntry& entry : header.tensors) {
        if (!entry.name.starts_with(prefix)) {
            continue;
        }
        if (!isStorableDtype(entry.dtype)) {
            throw Failure(message("bad_weights", "%1 holds tensors of the type %2, which Paceline cannot read. Convert "
                                                 "them, or correct training.init_from.")
                              .arg(path.string())
                              .arg(replaceInvalidUtf8(entry.dtype)));
        }
        // The bytes are copied, because another tool's file need not align them.
        const Tensor tensor = at::empty(entry.shape, parseDtype(entry.dtype));
        if (entry.bytes() > 0) {
            std::memcpy(tensor.data_ptr(), file.bytes().data() + header.dataStart + entry.startOffset, tensor.nbytes());
        }
        tensors[replaceInvalidUtf8(entry.name.substr(prefix.size()))] = tensor;
    }
    return tensors;
}

NamedTensors loadWithTorch(const std::filesystem::path& path) {
    return withPython([&] {
        return py::module_::import("paceline.rank.weights").attr("load_state_dict")(path.string()).cast<NamedTensors>();
    });
}

} // namespace

NamedTensors readWeights(const std::filesystem::path& path) {
    NamedTensors tensors = isSafetensorsFile(path) ? readSafetensorsWeights(path) : loadWithTorch(path);
    for (const char* wrapperPrefix : {"module.", "_orig_mod."}) {
        NamedTensors unwrapped = underPrefix(wrapperPrefix, tensors);
        if (unwrapped.size() == tensors.size()) {
            tensors = std::move(unwrapped);
        }
    }
    return tensors;
}

TensorMetadata readWeightsMetadata(const std::filesystem::path& path) {
    if (isSafetensorsFile(path)) {
        return readSafetensorsMetadata(path);
    }
    return withPython([&] {
        const py::object json = py::module_::import("paceline.rank.weights").attr("read_metadata")(path.string());
        TensorMetadata metadata;
        readJson(PythonJsonNode(json), metadata);
        return metadata;
    });
}

} // namespace paceline
