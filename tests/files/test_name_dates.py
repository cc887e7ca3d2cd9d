import pytest

from photoclust.files.name_dates import date_in_name


@pytest.mark.parametrize(
    ("name", "date"),
    [
        ("IMG-20180311-WA0007.jpg", "2018-03-11"),
        ("Screenshot_20200914-081122.png", "2020-09-14T08:11:22"),
        ("Screenshot_2020-09-14-08-11-22-123_com.app.jpg", "2020-09-14T08:11:22"),
        ("Screenshot 2020-09-14 at 8.11.22\u202fPM.png", "2020-09-14T20:11:22"),
        ("Bildschirmfoto 2020-09-14 um 08.11.22.png", "2020-09-14T08:11:22"),
        ("Captura de pantalla 2020-09-14 a las 8.11.22.png", "2020-09-14T08:11:22"),
        ("WhatsApp Image 2020-09-14 at 08.11.22 (1).jpeg", "2020-09-14T08:11:22"),
        ("signal-2020-09-14-081122_002.jpg", "2020-09-14T08:11:22"),
        ("photo_12@14-09-2020_08-11-22.jpg", "2020-09-14T08:11:22"),
        ("IMG20200914081122.jpg", "2020-09-14T08:11:22"),
        ("00100lPORTRAIT_00100_BURST20200914081122123_COVER.jpg", "2020-09-14T08:11:22"),
        ("PXL_20200914_081122123.MP.jpg", "2020-09-14T08:11:22Z"),
        ("WP_20200914_001.jpg", "2020-09-14"),
        ("FB_IMG_1600071082000.jpg", "2020-09-14T08:11:22Z"),
        ("Party 09-14-2020.jpg", "2020-09-14"),
        ("1962-07 Lake house.jpg", "1962-07"),
        ("IMG_2018.jpg", "None"),
        ("DSC20189999.jpg", "None"),
        ("20180231.jpg", "None"),
        ("20991231.jpg", "None"),
        ("120180311.jpg", "None"),
        ("20180311_10156123456789012_123456789_n.jpg", "None"),
        ("a3f20180311bc4d5e6f7a8b9c0d1e2f3.jpg", "None"),
        ("20180311-ab12-4cde-8f90-123456789abc.jpg", "None"),
    ],
)
def test_dates_in_names(name, date):
    assert str(date_in_name(name)) == date
