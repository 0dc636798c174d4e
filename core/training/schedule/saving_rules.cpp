#include "core/training/schedule/saving_rules.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>
#include <set>
#include <sstream>

namespace paceline {

double secondsBetweenSaves(std::optional<double> minutes, double saveSeconds) {
    constexpr double usualSeconds = 600;
    constexpr double largestShare = 0.02;
    if (!minutes) {
        return std::max(usualSeconds, saveSeconds / largestShare - saveSeconds);
    }
    return *minutes > 0 ? *minutes * 60 : std::numeric_limits<double>::infinity();
}

BestMetric BestMetric::among(const std::map<std::string, double>& metrics) const {
    if (name != "val_loss" || metrics.contains(name)) {
        return *this;
    }
    for (const auto& [other, value] : metrics) {
        if (const std::optional<bool> higher = isHigherBetter(other)) {
            return {other, *higher};
        }
    }
    return *this;
}

std::optional<double> BestMetric::valueIn(const std::map<std::string, double>& metrics) const {
    const auto found = metrics.find(metrics.contains(name) ? name : "val_" + name);
    if (name.empty() || found == metrics.end() || !std::isfinite(found->second)) {
        return std::nullopt;
    }
    return found->second;
}

bool BestMetric::improves(double value, const std::optional<Score>& best) const {
    if (!best) {
        return true;
    }
    return higherIsBetter ? value > best->value : value < best->value;
}

std::optional<bool> isHigherBetter(const std::string& name) {
    static const std::set<std::string> lower = {"loss", "error", "err", "perplexity", "ppl",  "nll",  "bpc", "bpb",
                                                "wer",  "cer",   "mae", "mse",        "rmse", "mape", "fid"};
    static const std::set<std::string> higher = {"accuracy", "acc", "precision", "recall", "auc",   "auroc", "iou",
                                                 "miou",     "map", "dice",      "bleu",   "rouge", "psnr",  "ssim",
                                                 "mcc",      "mrr", "ndcg",      "reward", "f1",    "r2"};
    std::string spaced;
    for (const unsigned char letter : name) {
        spaced += std::isalnum(letter) != 0 ? static_cast<char>(std::tolower(letter)) : ' ';
    }
    bool saysLower = false;
    bool saysHigher = false;
    std::istringstream words(spaced);
    for (std::string word; words >> word;) {
        const std::string stem = word.substr(0, word.find_last_not_of("0123456789") + 1); // As in acc5 or map50.
        if (word == "neg" || word == "negative") {
            return std::nullopt;
        }
        saysLower = saysLower || lower.contains(stem);
        saysHigher = saysHigher || higher.contains(word) || higher.contains(stem);
    }
    return saysLower == saysHigher ? std::nullopt : std::optional(saysHigher);
}

} // namespace paceline
