#include "core/runs/summary/run_titles.h"

#include <algorithm>

namespace paceline {
namespace {

bool areAllDistinct(QStringList titles) {
    return titles.removeDuplicates() == 0;
}

/// The runs of a sweep are named like "mlp lr=0.1" and "mlp lr=0.01". This drops the first words that they all share.
QStringList withoutSharedSweepPrefix(QStringList titles) {
    const auto firstWord = [](const QString& title) { return title.section(' ', 0, 0); };
    const auto laterWords = [](const QString& title) { return title.section(' ', 1); };
    const auto canDropFirstWord = [&](const QString& title) {
        return title.contains('=') && !laterWords(title).isEmpty() && firstWord(title) == firstWord(titles.first());
    };
    while (titles.size() > 1 && std::ranges::all_of(titles, canDropFirstWord)) {
        for (QString& title : titles) {
            title = laterWords(title);
        }
    }
    return titles;
}

} // namespace

QStringList distinctTitles(const std::vector<RunDirectory>& runs) {
    QStringList names;
    QStringList labels;
    QStringList paths;
    for (const RunDirectory& run : runs) {
        names << run.name();
        labels << run.folderName();
        paths << run.path();
    }
    if (areAllDistinct(names)) {
        return withoutSharedSweepPrefix(names);
    }
    return withoutSharedSweepPrefix(areAllDistinct(labels) ? labels : paths);
}

} // namespace paceline
