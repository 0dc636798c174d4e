#include "core/runs/summary/run_titles.h"

namespace paceline {

QStringList distinctTitles(const std::vector<RunDirectory>& runs) {
    QStringList titles;
    for (const auto naming :
         {+[](const RunDirectory& run) { return run.name(); }, +[](const RunDirectory& run) { return run.label(); },
          +[](const RunDirectory& run) { return run.path(); }}) {
        titles.clear();
        std::ranges::transform(runs, std::back_inserter(titles), naming);
        if (QStringList(titles).removeDuplicates() == 0) {
            break;
        }
    }
    // The runs of a sweep share their first words.
    const auto sharesFirstWord = [&](const QString& title) {
        return !title.section(' ', 1).isEmpty() && title.section(' ', 0, 0) == titles.first().section(' ', 0, 0) &&
               title.contains('=');
    };
    while (titles.size() > 1 && std::ranges::all_of(titles, sharesFirstWord)) {
        std::ranges::for_each(titles, [](QString& title) { title = title.section(' ', 1); });
    }
    return titles;
}

} // namespace paceline
