#include "core/data/formats/checkpoint_format.h"

#include "core/base/file.h"
#include "core/base/json_text.h"

#include <charconv>

namespace paceline {

std::optional<size_t> hashPosition(std::string_view header) {
    constexpr std::string_view key = R"("sha256":")";
    const size_t at = header.rfind(key);
    const bool found = at != std::string_view::npos && at + key.size() + blankHash.size() <= header.size();
    return found ? std::optional(at + key.size()) : std::nullopt;
}

std::string checkpointName(int64_t step) {
    const std::string digits = std::to_string(step);
    return "step-" + std::string(digits.size() < 8 ? 8 - digits.size() : 0, '0') + digits + ".safetensors";
}

std::optional<int64_t> checkpointStep(const std::string& name) {
    int64_t step = -1;
    if (name.starts_with("step-")) {
        std::from_chars(name.data() + std::string_view("step-").size(), name.data() + name.size(), step);
    }
    return step >= 0 && name == checkpointName(step) ? std::optional(step) : std::nullopt;
}

std::map<int64_t, std::filesystem::path> listCheckpoints(const std::filesystem::path& folder) {
    std::map<int64_t, std::filesystem::path> found;
    std::error_code missing;
    for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
        if (const auto step = checkpointStep(entry.path().filename().string())) {
            found[*step] = entry.path();
        }
    }
    return found;
}

void removeUnfinishedCheckpoints(const std::filesystem::path& folder) {
    std::error_code gone;
    for (const auto& entry : std::filesystem::directory_iterator(folder, gone)) {
        const std::filesystem::path name = entry.path().filename();
        // As AtomicFile names them: the number is the writing thread's.
        if (name.string().starts_with(".step-") && name.extension() == ".part" && name.stem().has_extension() &&
            !std::filesystem::exists("/proc/" + name.stem().extension().string().substr(1), gone)) {
            std::filesystem::remove(entry.path(), gone);
        }
    }
}

void pruneCheckpoints(const std::filesystem::path& folder, int64_t keep, std::optional<int64_t> best) {
    for (auto all = listCheckpoints(folder); std::ssize(all) > keep; all.erase(all.begin())) {
        if (all.begin()->first != best) {
            std::error_code alreadyGone;
            std::filesystem::remove(all.begin()->second, alreadyGone);
        }
    }
}

std::filesystem::path bestMarkerOf(const std::filesystem::path& folder) {
    return folder.parent_path() / "best.json";
}

void markBest(const std::filesystem::path& folder, int64_t step) {
    writeAtomically(bestMarkerOf(folder),
                    JsonText().add("paceline_best", bestMarkerFormat).add("step", step).str() + "\n");
}

} // namespace paceline
