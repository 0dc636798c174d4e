#include "ui/figures/chart.h"

#include "core/support/number_text.h"

#include <QCoreApplication>
#include <QLocale>

#include <cmath>

namespace paceline {
namespace {

/// Powers of ten, and over a short range also twice and five times each, from below `least` to above `greatest`.
std::vector<double> logarithmicTicks(double least, double greatest) {
    const auto low = static_cast<int>(std::floor(std::log10(least)));
    const int high = std::max(low + 1, static_cast<int>(std::ceil(std::log10(greatest))));
    const int stride = 1 + (high - low) / 6;
    std::vector<double> ticks;
    for (int power = low; ticks.size() < 2 || ticks.back() < greatest; power += stride) {
        for (const double factor : greatest < 30 * least ? std::vector{1.0, 2.0, 5.0} : std::vector{1.0}) {
            const double tick = factor * std::pow(10.0, power);
            if (tick <= least) {
                ticks.clear();
            }
            if (ticks.size() < 2 || ticks.back() < greatest) {
                ticks.push_back(tick);
            }
        }
    }
    return ticks;
}

} // namespace

QString markName(ChartMark::Kind kind) {
    static const std::array words = {QT_TRANSLATE_NOOP("Mark", "checkpoint"),
                                     QT_TRANSLATE_NOOP("Mark", "settings changed"),
                                     QT_TRANSLATE_NOOP("Mark", "rank lost"), QT_TRANSLATE_NOOP("Mark", "not finite")};
    return QCoreApplication::translate("Mark", words[static_cast<size_t>(kind)]);
}

QString markColour(ChartMark::Kind kind) {
    return kind == ChartMark::Kind::Checkpoint ? "good" : kind == ChartMark::Kind::Patch ? "text" : "danger";
}

void Chart::fitAxis(bool fromZero) {
    double low = std::numeric_limits<double>::max();
    double high = std::numeric_limits<double>::lowest();
    const auto hold = [&](const std::vector<ChartPlace>& places) {
        for (const ChartPlace& place : places) {
            low = std::min(low, place.y);
            high = std::max(high, place.y);
        }
    };
    std::ranges::for_each(lines, hold, &ChartLine::places);
    std::ranges::for_each(bands, hold, &ChartBand::lower);
    std::ranges::for_each(bands, hold, &ChartBand::upper);
    if (low > high) {
        logarithmic = false;
    } else if (logarithmic) {
        ticks = logarithmicTicks(low, high);
        least = ticks.front();
        greatest = ticks.back();
    } else {
        const bool close = high - low < 1e-6 * std::abs(high);
        if (fromZero || close || (low < high / 2 && high > low / 2)) {
            low = std::min(low, 0.0);
            high = std::max(high, 0.0);
        }
        const double margin = high > low ? 0.08 * (high - low) : 1;
        least = low == 0 ? 0 : low - margin;
        greatest = high + margin;
        ticks = roundTicks(least, greatest, 4);
    }
}

std::optional<double> Chart::cutOffBlowUp() {
    double first = 0;
    for (const ChartLine& line : lines) {
        first = std::max(first, line.places.front().y);
    }
    if (logarithmic || greatest < 100 * first) {
        return std::nullopt;
    }
    std::vector<double> values;
    for (const ChartLine& line : lines) {
        std::ranges::transform(line.places, std::back_inserter(values), &ChartPlace::y);
    }
    std::erase_if(values, [](double value) { return std::isnan(value); });
    if (values.empty()) {
        return std::nullopt;
    }
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    const double usual = std::max(*middle, first);
    const double peak = std::ranges::max(values);
    if (usual <= 0 || peak < 100 * usual) {
        return std::nullopt;
    }
    for (ChartLine& line : lines) {
        std::ranges::for_each(line.places, [&](ChartPlace& place) { place.y = std::min(place.y, 3 * usual); });
    }
    fitAxis(true);
    greatest = 3 * usual;
    std::erase_if(ticks, [this](double tick) { return tick > greatest; });
    return peak;
}

QString Chart::tickLabel(double tick) const {
    if (unit == ChartUnit::Bytes && tick >= 1000) {
        const bool whole = std::fmod(tick, std::pow(1000, std::floor(std::log10(tick) / 3))) == 0;
        return QLocale().formattedDataSize(std::llround(tick), whole ? 0 : 1, QLocale::DataSizeSIFormat);
    }
    return unit == ChartUnit::Percent ? tickText(tick * 100) + QLocale().percent() : tickText(tick);
}

QString Chart::valueLabel(double value) const {
    return unit == ChartUnit::Percent ? percentText(value, 1)
           : unit == ChartUnit::Bytes ? bytesText(value)
                                      : valueText(value);
}

std::vector<double> roundTicks(double least, double greatest, int count) {
    const double rough = (greatest - least) / std::max(1, count);
    if (!(rough > 0) || !std::isfinite(rough)) {
        return {};
    }
    const double power = std::pow(10.0, std::floor(std::log10(rough)));
    const double spacing = power * (rough > 7 * power ? 10 : rough > 3 * power ? 5 : rough > 1.4 * power ? 2 : 1);
    std::vector<double> ticks;
    for (auto index = std::llround(std::ceil(least / spacing)); static_cast<double>(index) * spacing <= greatest;
         ++index) {
        ticks.push_back(static_cast<double>(index) * spacing);
    }
    return ticks;
}

} // namespace paceline
