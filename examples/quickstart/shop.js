// The two tools of a made-up bicycle shop's help desk.

const orders = {
  1041: { item: "helmet", state: "delivered", total: "€59" },
  1042: { item: "city bike", state: "in transit", total: "€640" },
  1043: { item: "lock", state: "being packed", total: "€35" },
  1044: { item: "child seat", state: "cancelled", total: "€120" },
  1045: { item: "saddle", state: "in transit", total: "€48" },
  1046: { item: "e-bike", state: "ready for pickup", total: "€2,300" },
};

const policies = {
  returns: "You can return an unused item within 30 days.",
  refund: "A refund reaches your account within 5 working days.",
  shipping: "Shipping costs €6, and is free from €80.",
  warranty: "Frames have a warranty of 10 years.",
  battery: "Batteries are covered for 2 years.",
  hours: "We are open from 9:00 to 18:00, Monday to Saturday.",
  service: "A full service costs €75.",
  rental: "A rental bike costs €18 a day.",
};

export const tools = {
  find_order: ({ id }) => orders[id],
  read_policy: ({ topic }) => policies[topic],
};
