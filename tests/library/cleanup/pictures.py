from tests import samples
from tests.matching.variants import COPIES, jpeg, opened

CAT = jpeg(samples.photo("cat"), 93)
SMALL_CAT = COPIES["half size"](opened(CAT))
CUP = jpeg(samples.photo("coffee"), 93)
