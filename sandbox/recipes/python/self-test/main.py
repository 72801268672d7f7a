import json

import numpy

print(json.dumps({"n": int(numpy.add(json.loads(input())["n"], 1))}))
