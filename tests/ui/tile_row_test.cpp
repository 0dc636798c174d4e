// Tests which of a run's headline tiles stay in a narrow window.

#include "tests/support/registry.h"
#include "ui/monitor/tile_row.h"

#include <QLabel>

namespace paceline {

class TileRowTest : public QObject {
    Q_OBJECT

    /// Each tile's value is its number.
    static QString valuesShown(const QList<int>& optionalTiles, int width) {
        QList<Tile> tiles;
        for (int number = 0; number < 8; ++number) {
            tiles << Tile{.value = QString::number(number), .isOptional = optionalTiles.contains(number)};
        }
        TileRow row;
        row.resize(width, 60);
        row.display(tiles);
        QString values;
        for (const Tile& tile : tiles) {
            if (row.findChild<QLabel*>("tile" + tile.value)->isVisibleTo(&row)) {
                values += tile.value;
            }
        }
        return values;
    }

private Q_SLOTS:
    void onlyOptionalTilesGiveWayAndTheLastGoesFirst() {
        // Each tile needs 120 pixels, and each gap 8.
        QCOMPARE(valuesShown({3, 4, 6}, 1020), "01234567");
        QCOMPARE(valuesShown({3, 4, 6}, 900), "0123457");
        QCOMPARE(valuesShown({3, 4, 6}, 780), "012357");
        QCOMPARE(valuesShown({3, 4, 6}, 300), "01257");
    }
};

const bool hasTileRowTest = registerTest<TileRowTest>();

} // namespace paceline

#include "tile_row_test.moc"
