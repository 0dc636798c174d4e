#pragma once

#include "core/runs/series/series.h"

#include <QString>

#include <map>

namespace paceline {

/// A cache of series that are computed from a run's series: moving averages, and the median and range of many ranks.
///
/// They are computed from all points, before any downsampling. Each is brought up to date when it is asked for, at the
/// cost of only the new points. The source series must outlive the cache.
class DerivedSeries {
public:
    /// The minimum, median and maximum of several series at each step.
    struct Band {
        Series minimum;
        Series median;
        Series maximum;
    };

    /// The exponential moving average of `source`.
    const Series& smoothed(const Series& source, double decay);
    /// The band over those `members` that have a value at each step. `name` is its key in the cache.
    const Band& band(const QString& name, const std::vector<const Series*>& members);
    /// Frees the smoothed series, as when the user has chosen another decay.
    void dropSmoothed() { smoothed_.clear(); }

private:
    /// How many points of a source have been used, and the source's revision at that time.
    struct Progress {
        int revision = -1;
        size_t points = 0;
    };
    struct CachedSmoothing {
        Progress progress;
        Smoother smoother{0};
        Series series;
    };
    struct CachedBand {
        std::map<const Series*, Progress> progress; ///< By member.
        Band band;
    };

    std::map<std::pair<const Series*, double>, CachedSmoothing> smoothed_; ///< By source and decay.
    std::map<QString, CachedBand> bands_;
};

} // namespace paceline
