// Module jk_algebraic_flipflop8, written by f3hw: "jk-algebraic flipflop, 8 bits"
//
// q takes its next state at each clock while en is high. rst is synchronous, and makes q 0.
// Latency: 1 clocks. Interval between samples: 1.
//
// Inputs
//   j[7:0]  "j": unsigned, 0.0 + 0.00392156862745098 * code, 0 to 1
//   k[7:0]  "k": unsigned, 0.0 + 0.00392156862745098 * code, 0 to 1
//
// Outputs
//   q[7:0]  "q": unsigned, 0.0 + 0.00392156862745098 * code, 0 to 1

/* verilator lint_save */
/* verilator lint_off WIDTHEXPAND */
/* verilator lint_off WIDTHTRUNC */
/* verilator lint_off UNUSEDSIGNAL */
/* verilator lint_off PROCASSINIT */
/* verilator lint_off UNOPTFLAT */
module jk_algebraic_flipflop8(rst, en, j, k, q, clk);
  input rst;
  wire rst;
  input en;
  wire en;
  input [7:0] j;
  wire [7:0] j;
  input [7:0] k;
  wire [7:0] k;
  output [7:0] q;
  reg [7:0] q = 8'h00;
  input clk;
  wire clk;
  wire [21:0] _00_;
  wire [11:0] _01_;
  wire [21:0] _02_;
  wire [11:0] _03_;
  wire [21:0] _04_;
  wire [11:0] _05_;
  wire [21:0] _06_;
  wire [19:0] _07_;
  wire [9:0] _08_;
  wire [11:0] _09_;
  wire [11:0] _10_;
  wire [11:0] _11_;
  wire [11:0] _12_;
  wire [21:0] _13_;
  wire [11:0] _14_;
  wire [3:0] _add11;
  (* keep = 32'd1 *)
  wire [10:0] _add13;
  wire [3:0] _add16;
  (* keep = 32'd1 *)
  wire [10:0] _add18;
  wire [8:0] _add41;
  wire [3:0] _add6;
  (* keep = 32'd1 *)
  wire [10:0] _add8;
  wire [20:0] _multiply24;
  wire [20:0] _multiply27;
  wire [20:0] _multiply30;
  wire [20:0] _multiply33;
  wire [20:0] _multiply36;
  wire [8:0] _shift40;
  (* keep = 32'd1 *)
  wire [10:0] _subtract20;
  (* keep = 32'd1 *)
  wire [10:0] _subtract21;
  wire [10:0] _subtract22;
  wire [10:0] _subtract23;
  wire [10:0] _subtract26;
  wire [10:0] _subtract29;
  wire [10:0] _subtract32;
  wire [10:0] _subtract35;
  wire [17:0] _subtract39;
  always @(posedge clk)
    if (rst) q <= 8'h00;
    else if (en) q <= _add41[8:1];
  assign _add6 = j[7:5] + 1'h1;
  assign _add8[10:2] = j + _add6[3];
  assign _add11 = k[7:5] + 1'h1;
  assign _add13[10:2] = k + _add11[3];
  assign _add16 = q[7:5] + 1'h1;
  assign _add18[10:2] = q + _add16[3];
  assign { _09_[11], _subtract20 } = 11'h400 - { _add13[10:2], _add11[2:1] };
  assign { _10_[11], _subtract21 } = 11'h400 - { _add18[10:2], _add16[2:1] };
  assign { _11_[11], _subtract22 } = 11'h400 - { _add8[10:2], _add6[2:1] };
  assign { _12_[11], _subtract23 } = 11'h400 - _subtract20;
  assign { _13_[21], _multiply24 } = _subtract22 * _subtract23;
  assign { _14_[11], _subtract26 } = 11'h400 - _multiply24[20:10];
  assign { _00_[21], _multiply27 } = _subtract21 * _subtract22;
  assign { _01_[11], _subtract29 } = 11'h400 - _multiply27[20:10];
  assign { _02_[21], _multiply30 } = _subtract26 * _subtract29;
  assign { _03_[11], _subtract32 } = 11'h400 - _subtract21;
  assign { _04_[21], _multiply33 } = _subtract23 * _subtract32;
  assign { _05_[11], _subtract35 } = 11'h400 - _multiply33[20:10];
  assign { _06_[21], _multiply36 } = _multiply30[20:10] * _subtract35;
  assign { _07_[19:18], _shift40, _subtract39[8:0] } = { _multiply36[20:10], 8'h00 } - _multiply36[20:10];
  assign { _08_[9], _add41 } = _shift40 + 1'h1;
  assign _subtract39[17:9] = _shift40;
  assign _add13[1:0] = _add11[2:1];
  assign _add8[1:0] = _add6[2:1];
  assign _09_[10:0] = _subtract20;
  assign _10_[10:0] = _subtract21;
  assign _11_[10:0] = _subtract22;
  assign _12_[10:0] = _subtract23;
  assign _13_[20:0] = _multiply24;
  assign _14_[10:0] = _subtract26;
  assign _00_[20:0] = _multiply27;
  assign _01_[10:0] = _subtract29;
  assign _02_[20:0] = _multiply30;
  assign _03_[10:0] = _subtract32;
  assign _04_[20:0] = _multiply33;
  assign _05_[10:0] = _subtract35;
  assign _06_[20:0] = _multiply36;
  assign _07_[17:0] = { _shift40, _subtract39[8:0] };
  assign _08_[8:0] = _add41;
  assign _add18[1:0] = _add16[2:1];
endmodule
/* verilator lint_restore */
