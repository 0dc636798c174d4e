#include "core/engine/common/python_library.h"

#include "core/base/file.h"
#include "core/engine/common/python_calls.h"

#include <cstdlib>

namespace paceline {
namespace {

bool hasSigningKey() {
    static const bool hasKey = std::getenv("PACELINE_SIGNING_KEY") != nullptr;
    return hasKey;
}

template <typename Result>
Result callSigningModule(const char* function, const std::string& bytes) {
    return withPython([&] {
        const py::object result =
            py::module_::import("paceline.common.signing").attr(function)(py::memoryview::from_memory(bytes));
        return result.cast<Result>();
    });
}

} // namespace

std::string sha256Hex(const std::vector<std::string_view>& blocks) {
    return sha256HexOf([&](const ByteSink& sink) {
        for (const std::string_view block : blocks) {
            sink(block);
        }
    });
}

std::string sha256HexOf(const std::function<void(const ByteSink&)>& produce) {
    const py::gil_scoped_acquire gil;
    const py::object hash = py::module_::import("hashlib").attr("sha256")();
    {
        const py::gil_scoped_release released;
        produce([&hash](std::string_view block) {
            if (!block.empty()) {
                const py::gil_scoped_acquire held;
                hash.attr("update")(py::memoryview::from_memory(block));
            }
        });
    }
    return hash.attr("hexdigest")().cast<std::string>();
}

std::string withSignature(std::string bytes) {
    if (hasSigningKey()) {
        bytes += callSigningModule<std::string>("signature_of", bytes);
    }
    return bytes;
}

std::string withoutSignature(std::string bytes) {
    if (hasSigningKey()) {
        bytes.resize(callSigningModule<size_t>("check_signature", bytes));
    }
    return bytes;
}

int64_t availableHostBytes() {
    return withPython(
        [] { return py::module_::import("paceline.common.memory").attr("available_bytes")().cast<int64_t>(); });
}

int64_t takePeakGpuBytes() {
    return withPython(
        [] { return py::module_::import("paceline.rank.gpu").attr("take_peak_bytes")().cast<int64_t>(); });
}

void gunzip(const std::filesystem::path& from, const std::filesystem::path& to) {
    constexpr int blockBytes = 1 << 20;
    const py::gil_scoped_acquire gil;
    AtomicFile unpacked(to);
    try {
        const py::object packed = py::module_::import("gzip").attr("open")(from.string());
        while (true) {
            const py::bytes block = packed.attr("read")(blockBytes);
            if (py::len(block) == 0) {
                break;
            }
            unpacked.write(std::string_view(block));
        }
        packed.attr("close")();
    } catch (const py::error_already_set& error) {
        throw Failure(message("gzip_damaged", "%1 cannot be unpacked: %2. Fetch it again.")
                          .arg(from.string())
                          .arg(py::str(error.value()).cast<std::string>()));
    }
    unpacked.commit();
}

} // namespace paceline
