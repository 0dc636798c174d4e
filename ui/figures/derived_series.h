#pragma once

#include "core/runs/series/series.h"

#include <QString>

#include <map>

namespace paceline {

/// Series made from a run's own, from all their points. Each is brought up to date when it is asked for, at the cost
/// of what is new. The sources must outlive this.
class DerivedSeries {
public:
    struct Band {
        Series least;
        Series median;
        Series greatest;
    };

    const Series& smoothed(const Series& source, double weight);
    /// At each step, over those of `members` that have a point there. `name` tells this band from others.
    const Band& band(const QString& name, const std::vector<const Series*>& members);
    /// Frees the smoothed ones, as when the user has chosen another weight.
    void dropSmoothed() { smoothed_.clear(); }

private:
    /// How much of a source has been used.
    struct Progress {
        int revision = -1;
        size_t points = 0;
    };
    struct Smoothed {
        Progress progress;
        Smoother smoother{0};
        Series series;
    };
    struct Banded {
        std::map<const Series*, Progress> progress;
        Band band;
    };

    std::map<std::pair<const Series*, double>, Smoothed> smoothed_;
    std::map<QString, Banded> bands_;
};

} // namespace paceline
