# One field of each kind.
uint8 MODE_SLOW = 1   # a constant
uint8 MODE_FAST=0x10
string GREETING="hello, world"

bool flag True
byte octet
char letter 65
int8 tiny -128
uint8 mode 1
int16 small
uint16 port 8080
int32 medium
uint32 count
int64 large -9223372036854775808
uint64 huge 18446744073709551615
float32 ratio 0.1
float64 limit -inf
string text "say \"hi\""
string<=4 code 'ab'
wstring wide "žluť"
wstring<=2 short_wide
bool equal

float64[3] triple [1, 2.5, -3]
uint8[2] pair
byte[] blob
int16[<=2] few [7]
string<=3[] words ["a,b", 'c']
bool[] switches

Nothing nothing
Part[2] twins
Part[] parts
geometry_msgs/PoseStamped pose
builtin_interfaces/Duration patience
