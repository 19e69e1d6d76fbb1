from tests.api.kit import until
from tests.release.kit import check_everything_opens, unpack_data


def test_all_that_0_3_0_stored_opens(open_client, tmp_path):
    (stages,) = unpack_data(tmp_path).glob("files/hands/*/cache")
    client = open_client(data=tmp_path)
    until(lambda: not stages.exists(), "its stages, which no later engine can use, to be swept")
    check_everything_opens(client)
