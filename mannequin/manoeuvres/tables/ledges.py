"""Stepping onto a ledge and off one. x is from its edge."""

from mannequin.manoeuvres.sketches import sketch_of

_LEVEL_UP = sketch_of("""
time                25   18   20   16   20   14   15   18   16   16   15   18   32
hips.x             -65  -61  -52  -44  -34  -26  -16   -3    4   11   16   19
hips.y               3    4    1   -3   -6   -5   -2    4    6    6    5    3
hips.z              91   90   88   88   90   89   86   87   88   90   90   90
hips.roll            0    0   -1    0    0    1    0    0   -1   -1   -1    0
hips.pitch           2    3    3    3    2    2    3    5    4    3    2    2
hips.yaw             0    2    2    0   -2   -5   -7   -6   -4   -2    0    0
spine.flex           3    4    4    4    5    5    5    4    4    4    3    2
spine.bend           0    0    0    0   -1   -1    0    0    1    1    1    0
spine.twist          0   -2   -2    0    2    5    7    6    4    2    0    0
head.nod             6   10   14   16   16   14   12   10    8    6    4    2
left.foot.x          <    <    <    <  -14   18    >    >    >    >    >    >
left.foot.out        <    <    <    <   12   12    >    >    >    >    >    >
left.foot.z          <    <    <    <    7    6    >    >    >    >    >    >
left.foot.turn       <    <    <    <    5    5    >    >    >    >    >    >
left.foot.pitch      <    <    <   24   19   -6    >    >    >    >    >    >
left.knee.out        0    0    0    0    0    0    0    0    0    0    0    0
right.foot.x         <  -37  -22    <    <    <    <    <  -17   -4   18    >
right.foot.out       <   11   11    <    <    <    <    <   11   11   11    >
right.foot.z         <    2    _    <    <    <    <    <    5    8    6    >
right.foot.turn      <    6    8    <    <    <    <    <    8    7    6    >
right.foot.pitch     <    2    _    <    <    <    <   35   48   36   12    >
right.knee.out       0    0    0    0    0    0    0    0    0    0    0    0
left.arm.flex        0    6    8    2   -6  -10  -10   -5    4    8    6    2
left.arm.out         9    9   10   11   12   12   12   12   12   12   11    9
left.elbow          14   17   20   20   20   20   20   20   24   24   20   15
right.arm.flex       0   -5   -6    0    8   14   15   10    2   -4   -4    0
right.arm.out        9    9   10   11   12   12   12   12   12   12   11    9
right.elbow         14   15   16   20   26   30   30   26   22   20   18   15
""")

_HIGHEST_UP = sketch_of("""
time                26   19   20   21   34   20   17   34   27   28   23   25   36
hips.x             -65  -61  -54  -47  -42  -36  -30  -16   -7    5   13   18
hips.y               3    4    1   -4   -7   -6   -3    4    7    6    5    3
hips.z              90   91   89   90   93   92   91   99  117  137  149  152
hips.roll            0    1    0    1    7   11   11    8    2   -2   -3   -1
hips.pitch           2    3    2    2   -7   -8   -5    9   26   24   12    4
hips.yaw             0    2    2    0   -3   -5   -6   -5   -4   -2    0    0
spine.flex           3    4    5    6   14   20   24   30   26   18   10    4
spine.bend           0    1    0    0   -5   -9   -8   -7   -2    2    3    0
spine.twist          0   -2   -2    0    4    6    6    6    4    2    0    0
head.nod             6   10   14   16   16   14   12    0  -10   -8    0    2
left.foot.x          <    <    <    <  -16   15    >    >    >    >    >    >
left.foot.out        <    <    <    <   18   16    >    >    >    >    >    >
left.foot.z          <    <    <    <   53   72    >    >    >    >    >    >
left.foot.turn       <    <    <    <    4    4    >    >    >    >    >    >
left.foot.pitch      <    <    <   18    6  -18    >    >    >    >    >    >
left.knee.out        0    0    0    0    5   10   12   14    8    2    0    0
right.foot.x         <  -38  -23    <    <    <    <    <  -22  -14   10    >
right.foot.out       <   11   11    <    <    <    <    <   11   11   11    >
right.foot.z         <    2    _    <    <    <    <    <   20   54   70    >
right.foot.turn      <    6    8    <    <    <    <    <    8    7    6    >
right.foot.pitch     <    1    _    <    <    <    <   45   56   50   22    >
right.knee.out       0    0    0    0    0    0    0    0    0    0    0    0
left.arm.flex        0    6    8    2  -10  -14  -12   25   55   45   20    4
left.arm.out         9   10   12   13   16   16   17   18   16   14   13   10
left.elbow          14   18   22   26   34   38   42   55   60   52   36   18
right.arm.flex       0   -5   -6    4   14   14   14   40   62   48   20    4
right.arm.out        9   10   12   13   14   14   14   14   13   13   12   10
right.elbow         14   15   18   26   40   44   46   56   60   52   36   18
""")

_LEVEL_DOWN = sketch_of("""
time                27   19   21   17   22   20   21   17   16   15   15   18   32
hips.x             -47  -43  -35  -27  -18   -8    1   13   22   28   32   35
hips.y               3    4    1   -3   -5   -5   -2    3    6    6    6    4
hips.z              90   90   88   88   90   89   87   88   89   90   90   91
hips.roll            1    1    0    0    1    1    1    0   -1   -2   -1    0
hips.pitch           2    3    4    4    3    3    2    4    4    3    2    2
hips.yaw             0    2    2    0   -2   -6   -8   -6   -4   -2    0    0
spine.flex           3    4    4    4    5    5    5    4    4    4    3    2
spine.bend           0    0    0    0   -1   -1    0    0    1    1    1    0
spine.twist          0   -2   -2    0    2    5    7    6    4    2    0    0
head.nod            10   18   22   24   20   10   10   10    8    6    4    2
left.foot.x          <    <    <    <    8   40    >    >    >    >    >    >
left.foot.out        <    <    <    <   12   12    >    >    >    >    >    >
left.foot.z          <    <    <    <    5    5    >    >    >    >    >    >
left.foot.turn       <    <    <    <    5    5    >    >    >    >    >    >
left.foot.pitch      <    <    <   23   13    2   10    >    >    >    >    >
left.knee.out        0    0    0    0    0    0    0    0    0    0    0    0
right.foot.x         <  -19   -5    <    <    <    <    <    2   18   38    >
right.foot.out       <   10    9    <    <    <    <    <   11   11   11    >
right.foot.z         <    2    _    <    <    <    <    <    4    6    4    >
right.foot.turn      <    7    9    <    <    <    <    <    8    7    6    >
right.foot.pitch     <    2    _    <    <    <   16   36   45   32   12    >
right.knee.out       0    0    0    0    0    0    0    0    0    0    0    0
left.arm.flex        0    6    8    2   -6  -10  -10   -5    4    8    6    2
left.arm.out         9    9   10   11   12   12   12   12   12   12   11    9
left.elbow          14   17   20   20   20   20   20   20   24   24   20   15
right.arm.flex       0   -5   -6    0    8   14   15   10    2   -4   -4    0
right.arm.out        9    9   10   11   12   12   12   12   12   12   11    9
right.elbow         14   15   16   20   26   30   30   26   22   20   18   15
""")

_DEEPEST_DOWN = sketch_of("""
time                25   18   19   21   29   41   36   24   27   23   21   28   35
hips.x             -46  -43  -36  -30  -27  -21   17   31   36   39   38   37
hips.y               4    5    2   -3   -6    1    6    6    8    9    7    4
hips.z              91   90   89   88   85   63   40   32   30   29   28   28
hips.roll            1    1    0    0   -3  -12  -21  -17  -10   -7   -4   -1
hips.pitch           2    3    4    6   10   15    4    4    5    2    2    2
hips.yaw            -1    1    1   -2   -8  -16  -14  -12   -7   -4    0    0
spine.flex           3    4    6   10   18   30   18   12    8    6    4    3
spine.bend           1    1    0    1    1    7   13    8    6    4    2    0
spine.twist          0   -2   -2    0    4    5    9   10    6    3    0    0
head.nod            10   18   22   24   20   10   10   10    8    6    4    2
left.foot.x          <    <    <    <    6   36    >    >    >    >    >    >
left.foot.out        <    <    <    <   12   11    >    >    >    >    >    >
left.foot.z          <    <    <    <   11  -13    >    >    >    >    >    >
left.foot.turn       <    <    <    <    5    5    >    >    >    >    >    >
left.foot.pitch      <    <    <   22    7   16   34    >    >    >    >    >
left.knee.out        0    0    0    0    0    0    0    0    0    0    0    0
right.foot.x         <  -19   -5    <    <    <    <    <   -1   17   36    >
right.foot.out       <   18   21    <    <    <    <    <   14   15   13    >
right.foot.z         <    2    _    <    <    <    <    <    5  -13  -43    >
right.foot.turn      <    4    5    <    <    <    <    <   10    8    7    >
right.foot.pitch     <    1    _    <    <   20   67   81   94   67   30    >
right.knee.out       0    0    0    1    2   10    4    8    8    4    0    0
left.arm.flex        0    6    8   10   22   40   34   22   14    8    4    2
left.arm.out         9   10   12   13   16   18   19   18   17   15   13   10
left.elbow          14   18   22   26   32   36   36   34   30   26   20   15
right.arm.flex       0   -5   -6    6   24   44   37   24   12    4    0    0
right.arm.out        9   10   12   13   16   18   20   19   18   16   13   10
right.elbow         14   15   18   26   34   38   38   34   30   26   20   15
""")

# The tables for no rise and for the greatest, and the metres of that.
UP, DOWN = (_LEVEL_UP, _HIGHEST_UP, 0.63), (_LEVEL_DOWN, _DEEPEST_DOWN, -0.63)
