#include "core/engine/common/python_library.h"

#include "core/base/file.h"
#include "core/engine/common/python_calls.h"

namespace paceline {

std::string sha256Hex(const std::vector<std::string_view>& pieces) {
    return sha256HexOf([&](const TakeBytes& add) { std::ranges::for_each(pieces, add); });
}

std::string sha256HexOf(const std::function<void(const TakeBytes&)>& produce) {
    const py::gil_scoped_acquire gil;
    const py::object hash = py::module_::import("hashlib").attr("sha256")();
    {
        const py::gil_scoped_release released;
        produce([&hash](std::string_view piece) {
            if (!piece.empty()) {
                const py::gil_scoped_acquire held;
                hash.attr("update")(py::memoryview::from_memory(piece));
            }
        });
    }
    return hash.attr("hexdigest")().cast<std::string>();
}

void gunzip(const std::filesystem::path& from, const std::filesystem::path& to) {
    const py::gil_scoped_acquire gil;
    AtomicFile unpacked(to);
    try {
        const py::object packed = py::module_::import("gzip").attr("open")(from.string());
        for (py::bytes piece; py::len(piece = packed.attr("read")(1 << 20)) > 0;) {
            unpacked.write(std::string_view(piece));
        }
        packed.attr("close")();
    } catch (const py::error_already_set& error) {
        throw Failure(message("gzip_damaged", "%1 cannot be unpacked: %2. Fetch it again.")
                          .arg(from.string())
                          .arg(py::str(error.value()).cast<std::string>()));
    }
    unpacked.commit();
}

NamedTensors readWeights(const std::filesystem::path& file) {
    return withPython(
        [&] { return py::module_::import("paceline.rank.weights").attr("read")(file.string()).cast<NamedTensors>(); });
}

TensorIndex parseTensorIndex(std::string_view json) {
    const py::gil_scoped_acquire gil;
    TensorIndex index;
    const py::dict header = py::module_::import("json").attr("loads")(py::bytes(json));
    for (const auto& [key, entry] : header) {
        if (const auto name = key.cast<std::string>(); name == "__metadata__") {
            index.metadata = entry.cast<std::map<std::string, std::string>>();
        } else {
            index.tensors[name] = {entry["dtype"].cast<std::string>(), entry["shape"].cast<Shape>(),
                                   entry["data_offsets"].cast<std::pair<size_t, size_t>>()};
        }
    }
    return index;
}

} // namespace paceline
