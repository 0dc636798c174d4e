#include "core/data/formats/checkpoint_format.h"

#include "core/base/file.h"
#include "core/base/json_text.h"

#include <charconv>

namespace paceline {

std::optional<size_t> hashPosition(std::string_view header) {
    constexpr std::string_view key = R"("sha256":")";
    const size_t keyPosition = header.rfind(key);
    if (keyPosition == std::string_view::npos || keyPosition + key.size() + blankHash.size() > header.size()) {
        return std::nullopt;
    }
    return keyPosition + key.size();
}

Failure checkpointDamage(const std::filesystem::path& path) {
    return Failure(message("checkpoint_damaged", "The checkpoint %1 is damaged. Remove it to use an earlier one.")
                       .arg(path.string()));
}

std::string frozenFileName(const std::string& hash) {
    constexpr size_t digits = 16;
    return "frozen-" + hash.substr(0, digits) + ".safetensors";
}

bool isFrozenFileName(const std::string& name) {
    constexpr std::string_view prefix = "frozen-";
    return name.starts_with(prefix) && name == frozenFileName(name.substr(prefix.size())) &&
           name.find('/') == std::string::npos;
}

std::optional<std::string> frozenFileNamedIn(const std::map<std::string, std::string>& metadata) {
    const auto found = metadata.find(frozenFileKey);
    return found != metadata.end() && isFrozenFileName(found->second) ? std::optional(found->second) : std::nullopt;
}

Failure frozenFileMissing(const std::filesystem::path& path) {
    return Failure(message("frozen_missing", "%1 has the run's frozen weights, and is damaged or missing. Put it back.")
                       .arg(path.string()));
}

std::string checkpointName(int64_t step) {
    constexpr size_t minDigits = 8;
    std::string number = std::to_string(step);
    if (number.size() < minDigits) {
        number.insert(0, minDigits - number.size(), '0');
    }
    return "step-" + number + ".safetensors";
}

std::optional<int64_t> checkpointStep(const std::string& name) {
    constexpr std::string_view prefix = "step-";
    int64_t step = -1;
    if (name.starts_with(prefix)) {
        std::from_chars(name.data() + prefix.size(), name.data() + name.size(), step);
    }
    return step >= 0 && name == checkpointName(step) ? std::optional(step) : std::nullopt;
}

std::map<int64_t, std::filesystem::path> listCheckpoints(const std::filesystem::path& folder) {
    std::map<int64_t, std::filesystem::path> byStep;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
        if (const auto step = checkpointStep(entry.path().filename().string())) {
            byStep[*step] = entry.path();
        }
    }
    return byStep;
}

void removeUnfinishedCheckpoints(const std::filesystem::path& folder) {
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
        // AtomicFile calls its temporary file .NAME.THREAD.part, with the ID of the thread that writes it.
        const std::filesystem::path name = entry.path().filename();
        const bool isOfWeights = name.string().starts_with(".step-") || name.string().starts_with(".frozen-");
        const bool isTemporary = isOfWeights && name.extension() == ".part" && name.stem().has_extension();
        if (!isTemporary) {
            continue;
        }
        const std::string threadId = name.stem().extension().string().substr(1);
        if (!std::filesystem::exists("/proc/" + threadId, ignored)) {
            std::filesystem::remove(entry.path(), ignored);
        }
    }
}

void pruneCheckpoints(const std::filesystem::path& folder, int64_t keepCount, std::optional<int64_t> bestStep) {
    std::map<int64_t, std::filesystem::path> byStep = listCheckpoints(folder);
    while (std::ssize(byStep) > keepCount) {
        const auto oldest = byStep.begin();
        if (oldest->first != bestStep) {
            std::error_code alreadyGone;
            std::filesystem::remove(oldest->second, alreadyGone);
        }
        byStep.erase(oldest);
    }
}

std::filesystem::path bestMarkerPath(const std::filesystem::path& checkpointFolder) {
    return checkpointFolder.parent_path() / "best.json";
}

void markBest(const std::filesystem::path& checkpointFolder, int64_t step) {
    const BestMarker marker{.formatVersion = bestMarkerFormat, .step = step};
    writeAtomically(bestMarkerPath(checkpointFolder), JsonText::of(marker).str() + "\n");
}

} // namespace paceline
