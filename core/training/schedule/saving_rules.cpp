#include "core/training/schedule/saving_rules.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>
#include <set>
#include <sstream>

namespace paceline {

double secondsBetweenSaves(std::optional<double> minutes, double saveSeconds) {
    constexpr double defaultSeconds = 600;
    constexpr double maxShareOfTime = 0.02;
    if (!minutes) {
        return std::max(defaultSeconds, saveSeconds / maxShareOfTime - saveSeconds);
    }
    return *minutes > 0 ? *minutes * 60 : std::numeric_limits<double>::infinity();
}

BestMetric BestMetric::resolvedAgainst(const std::map<std::string, double>& metrics) const {
    if (name != "val_loss" || metrics.contains(name)) {
        return *this;
    }
    for (const auto& [reportedName, value] : metrics) {
        if (const std::optional<bool> higher = isHigherBetter(reportedName)) {
            return {.name = reportedName, .higherIsBetter = *higher};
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
    static const std::set<std::string> lowerIsBetter = {"loss", "error", "err",  "perplexity", "ppl",
                                                        "nll",  "bpc",   "bpb",  "wer",        "cer",
                                                        "mae",  "mse",   "rmse", "mape",       "fid"};
    static const std::set<std::string> higherIsBetter = {
        "accuracy", "acc",   "precision", "recall", "auc", "auroc", "iou",  "miou",   "map", "dice",
        "bleu",     "rouge", "psnr",      "ssim",   "mcc", "mrr",   "ndcg", "reward", "f1",  "r2"};
    std::string spacedName;
    for (const unsigned char letter : name) {
        spacedName += std::isalnum(letter) != 0 ? static_cast<char>(std::tolower(letter)) : ' ';
    }
    bool saysLower = false;
    bool saysHigher = false;
    std::istringstream words(spacedName);
    std::string word;
    while (words >> word) {
        if (word == "neg" || word == "negative") {
            return std::nullopt;
        }
        // The stem is the word without the digits at its end, as in acc5 or map50.
        const std::string stem = word.substr(0, word.find_last_not_of("0123456789") + 1);
        if (lowerIsBetter.contains(stem)) {
            saysLower = true;
        }
        if (higherIsBetter.contains(word) || higherIsBetter.contains(stem)) {
            saysHigher = true;
        }
    }
    if (saysLower == saysHigher) {
        return std::nullopt;
    }
    return saysHigher;
}

} // namespace paceline
