#include "ui/figures/chart.h"

#include "core/support/number_text.h"

#include <QCoreApplication>
#include <QLocale>

#include <algorithm>
#include <cmath>
#include <limits>

namespace paceline {
namespace {

/// The lowest and the highest y of some points. It starts out empty, and ignores NaN.
struct ValueRange {
    double low = std::numeric_limits<double>::max();
    double high = std::numeric_limits<double>::lowest();

    void include(const std::vector<ChartPoint>& points) {
        for (const ChartPoint& point : points) {
            low = std::min(low, point.y);
            high = std::max(high, point.y);
        }
    }
    [[nodiscard]] bool isEmpty() const { return low > high; }
};

/// At least two ticks at powers of ten, which enclose the values from `minimum` to `maximum`. A short range also gets
/// twice and five times each power, and a long range skips powers.
std::vector<double> logarithmicTicks(double minimum, double maximum) {
    constexpr int maxIntervals = 6;
    const auto lowPower = static_cast<int>(std::floor(std::log10(minimum)));
    const int highPower = std::max(lowPower + 1, static_cast<int>(std::ceil(std::log10(maximum))));
    const int stride = 1 + (highPower - lowPower) / maxIntervals;
    const bool isShortRange = maximum < 30 * minimum;
    const std::vector<double> factors = isShortRange ? std::vector{1.0, 2.0, 5.0} : std::vector{1.0};

    std::vector<double> ticks;
    const auto needsMoreTicks = [&] { return ticks.size() < 2 || ticks.back() < maximum; };
    for (int power = lowPower; needsMoreTicks(); power += stride) {
        for (const double factor : factors) {
            const double tick = factor * std::pow(10.0, power);
            if (tick <= minimum) {
                // The axis starts at the last tick that is not above the values.
                ticks.clear();
            }
            if (needsMoreTicks()) {
                ticks.push_back(tick);
            }
        }
    }
    return ticks;
}

/// Rounds a spacing to 1, 2, 5 or 10 times a power of ten.
double roundSpacing(double spacing) {
    const double power = std::pow(10.0, std::floor(std::log10(spacing)));
    if (spacing > 7 * power) {
        return power * 10;
    }
    if (spacing > 3 * power) {
        return power * 5;
    }
    return spacing > 1.4 * power ? power * 2 : power;
}

/// The y of every point of the lines, without the gaps.
std::vector<double> plottedValues(const std::vector<ChartLine>& lines) {
    std::vector<double> values;
    for (const ChartLine& line : lines) {
        for (const ChartPoint& point : line.points) {
            if (!std::isnan(point.y)) {
                values.push_back(point.y);
            }
        }
    }
    return values;
}

} // namespace

QString markName(ChartMark::Kind kind) {
    static const std::array names = {QT_TRANSLATE_NOOP("Mark", "checkpoint"),
                                     QT_TRANSLATE_NOOP("Mark", "settings changed"),
                                     QT_TRANSLATE_NOOP("Mark", "rank lost"), QT_TRANSLATE_NOOP("Mark", "not finite")};
    return QCoreApplication::translate("Mark", names[static_cast<size_t>(kind)]);
}

QString markColour(ChartMark::Kind kind) {
    static constexpr std::array colours = {"good", "text", "danger", "danger"};
    return colours[static_cast<size_t>(kind)];
}

void Chart::fitAxis(bool fromZero) {
    ValueRange range;
    for (const ChartLine& line : lines) {
        range.include(line.points);
    }
    for (const ChartBand& band : bands) {
        range.include(band.lower);
        range.include(band.upper);
    }
    if (range.isEmpty()) {
        logarithmic = false;
        return;
    }
    if (logarithmic) {
        ticks = logarithmicTicks(range.low, range.high);
        minimum = ticks.front();
        maximum = ticks.back();
        return;
    }

    const bool isFlat = range.high - range.low < 1e-6 * std::abs(range.high);
    // The values are either on both sides of zero, or nearer to zero than they are wide.
    const bool isNearZero = range.low < range.high / 2 && range.high > range.low / 2;
    if (fromZero || isFlat || isNearZero) {
        range.low = std::min(range.low, 0.0);
        range.high = std::max(range.high, 0.0);
    }
    constexpr double marginShare = 0.08;
    constexpr int tickCount = 4;
    const double margin = range.high > range.low ? marginShare * (range.high - range.low) : 1;
    minimum = range.low == 0 ? 0 : range.low - margin;
    maximum = range.high + margin;
    ticks = roundTicks(minimum, maximum, tickCount);
}

std::optional<double> Chart::cutOffBlowUp() {
    // Both are multiples of the usual value, which is the median or the first value, whichever is larger. The first
    // value counts so that a loss which falls a hundredfold isn't taken for a blow-up.
    constexpr double blowUpFactor = 100;
    constexpr double ceilingFactor = 3;

    double firstValue = 0;
    for (const ChartLine& line : lines) {
        firstValue = std::max(firstValue, line.points.front().y);
    }
    if (logarithmic || maximum < blowUpFactor * firstValue) {
        return std::nullopt;
    }
    std::vector<double> values = plottedValues(lines);
    if (values.empty()) {
        return std::nullopt;
    }
    const auto median = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, median);
    const double usualValue = std::max(*median, firstValue);
    const double peak = std::ranges::max(values);
    if (usualValue <= 0 || peak < blowUpFactor * usualValue) {
        return std::nullopt;
    }

    const double ceiling = ceilingFactor * usualValue;
    for (ChartLine& line : lines) {
        for (ChartPoint& point : line.points) {
            point.y = std::min(point.y, ceiling);
        }
    }
    fitAxis(/*fromZero=*/true);
    maximum = ceiling;
    std::erase_if(ticks, [ceiling](double tick) { return tick > ceiling; });
    return peak;
}

QString Chart::tickLabel(double tick) const {
    if (unit == ChartUnit::Bytes && tick >= 1000) {
        const double bytesPerUnit = std::pow(1000, std::floor(std::log10(tick) / 3));
        const int decimals = std::fmod(tick, bytesPerUnit) == 0 ? 0 : 1;
        return QLocale().formattedDataSize(std::llround(tick), decimals, QLocale::DataSizeSIFormat);
    }
    if (unit == ChartUnit::Percent) {
        return tickText(tick * 100) + QLocale().percent();
    }
    return tickText(tick);
}

QString chartValueText(double value, ChartUnit unit) {
    if (unit == ChartUnit::Percent) {
        return percentText(value, 1);
    }
    return unit == ChartUnit::Bytes ? bytesText(value) : valueText(value);
}

std::vector<double> roundTicks(double minimum, double maximum, int count) {
    const double evenSpacing = (maximum - minimum) / std::max(1, count);
    if (!std::isfinite(evenSpacing) || evenSpacing <= 0) {
        return {};
    }
    const double spacing = roundSpacing(evenSpacing);
    const auto firstIndex = std::llround(std::ceil(minimum / spacing));
    std::vector<double> ticks;
    for (auto index = firstIndex; static_cast<double>(index) * spacing <= maximum; ++index) {
        ticks.push_back(static_cast<double>(index) * spacing);
    }
    return ticks;
}

} // namespace paceline
